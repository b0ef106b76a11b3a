"""What a Japanese or Chinese keyboard writes when the key of a plain sign is pressed."""

_PLAIN_SIGNS = str.maketrans("。｡ーｰ・･「｢【」｣】", "..--//[[[]]]")


def with_plain_signs(typed: str) -> str:
    """Rewrite the signs in typed numbers as their keys show them: ー0。5 as -0.5, and 「2・6」 as [2/6]."""
    return typed.translate(_PLAIN_SIGNS)
