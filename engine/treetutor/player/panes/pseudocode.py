"""An algorithm's pseudocode, with the present line lit."""

from collections.abc import Mapping

from treetutor.text.markup import escape


def pseudocode(
    title: str, lines: Mapping[str, str], steps: Mapping[str, int], is_clickable: bool = True
) -> str:
    """Number the `lines`. One that has an entry in `steps` is lit at that step, where a click can lead."""
    tag, name_of_step = ("button", "data-step") if is_clickable else ("span", "data-lit-at")
    items = "".join(
        f'<li><{tag} {name_of_step}="{steps[name]}">{escape(line)}</{tag}></li>'
        if name in steps
        else f"<li><span>{escape(line)}</span></li>"
        for name, line in lines.items()
    )
    return (
        f'<nav class="pseudocode" aria-label="{escape(title)}"><h3>{escape(title)}</h3><ol>{items}</ol></nav>'
    )
