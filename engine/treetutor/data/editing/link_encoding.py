"""Bytes as short text that needs no escaping in a link."""

import base64
import zlib

# Servers and chat programs cut off longer links.
LONGEST_PACKED = 6_000
LONGEST_UNPACKED = 500_000


def bytes_to_link_text(written: bytes) -> str:
    return base64.urlsafe_b64encode(zlib.compress(written, 9)).decode().rstrip("=")


def link_text_to_bytes(text: str) -> bytes:
    """The bytes that were packed, or none if the text is damaged or holds too much."""
    try:
        inflating = zlib.decompressobj()
        written = inflating.decompress(base64.urlsafe_b64decode(text + "=="), LONGEST_UNPACKED)
    except (ValueError, zlib.error):
        return b""
    # The checksum comes last, so without the end nothing vouches for the rest.
    return written if inflating.eof else b""
