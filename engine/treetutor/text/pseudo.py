"""A pseudo-language that accents every letter, so that text which bypasses the catalogue stands out."""

import gettext
import re
from string import ascii_letters

_ACCENTED = "åƀçďéḟĝĥîĵķļṁñöṗǫŕšţûṽŵẋýž"
_ACCENTS = str.maketrans(ascii_letters, _ACCENTED + _ACCENTED.upper())
# What a translator leaves alone: slots, code, formulas, the addresses of links, and icons.
_NOT_WORDS = re.compile(r"(\$\$.*?\$\$|\$[^$]*\$|\{[^{}]*\}|`[^`]*`|\]\([^)]*\)|:material/\w+:)", re.DOTALL)


def accented(message: str) -> str:
    pieces = _NOT_WORDS.split(message)
    pieces[::2] = [piece.translate(_ACCENTS) for piece in pieces[::2]]
    return "".join(pieces)


class PseudoTranslations(gettext.NullTranslations):
    def gettext(self, message: str) -> str:
        return accented(message)

    def ngettext(self, msgid1: str, msgid2: str, n: int) -> str:
        return accented(msgid1 if n == 1 else msgid2)

    def pgettext(self, context: str, message: str) -> str:
        return self.gettext(message)

    def npgettext(self, context: str, msgid1: str, msgid2: str, n: int) -> str:
        return self.ngettext(msgid1, msgid2, n)
