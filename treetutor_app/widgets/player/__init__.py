"""The player, its still pictures and the presenter, as Streamlit components."""
