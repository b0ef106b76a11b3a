"""The lessons' and the glossary's files, and a visitor's place and answers in them."""
