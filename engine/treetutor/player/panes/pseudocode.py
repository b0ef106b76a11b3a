"""An algorithm's pseudocode, with the present line lit."""

from collections.abc import Mapping

from treetutor.text.markup import escape


def pseudocode(title: str, lines: Mapping[str, str], steps: Mapping[str, int]) -> str:
    """Number the `lines`. One that has an entry in `steps` leads to that step, and is lit while there."""
    items = "".join(
        f'<li><button data-step="{steps[name]}">{escape(line)}</button></li>'
        if name in steps
        else f"<li><span>{escape(line)}</span></li>"
        for name, line in lines.items()
    )
    return (
        f'<nav class="pseudocode" aria-label="{escape(title)}"><h3>{escape(title)}</h3><ol>{items}</ol></nav>'
    )
