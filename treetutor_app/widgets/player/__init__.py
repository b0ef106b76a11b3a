"""The player and its still pictures, as Streamlit components."""
