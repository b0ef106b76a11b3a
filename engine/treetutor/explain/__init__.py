"""Steps and worked arithmetic as records, and the wording for them."""
