"""Names that are shortened together fit their room and stay different."""

import random
import re

import pytest

from treetutor.drawing.shapes import width_in_ems
from treetutor.text.messages import all_named, quoted
from treetutor.text.shortening import shorten, text_width

PIECES = (
    "Type",
    "_",
    " ",
    "I",
    "II",
    "1",
    "10",
    "with",
    "without",
    "만족",
    "하지 않는다",
    "契約",
    "（",
    "…",
    "#2",
)


def together(names, room, width=text_width):
    return [shorten(name, names, room, width) for name in names]


@pytest.mark.parametrize(
    ("names", "room", "expected"),
    [
        (["Yes", "No"], 3, ["Yes", "No"]),
        (["Temperature", "Humidity"], 8, ["Tempera…", "Humidity"]),
        (["Obesity_Type_I", "Obesity_Type_II"], 12, ["Obesity…I", "Obesity…II"]),
        (["Obesity_Type_I", "Obesity_Type_II"], 14, ["Obesity_Type_I", "Obesity…II"]),
        (["Sensor reading 101", "Sensor reading 102"], 12, ["Sensor…101", "Sensor…102"]),
        (
            ["Left arm is cold", "Left arm is warm", "Left leg is warm"],
            13,
            ["Left arm…cold", "Left arm…warm", "Left leg is…"],
        ),
        (["서비스 만족도 가격", "서비스 만족도 배송"], 12, ["서비스…가격", "서비스…배송"]),
        (["顧客満足度調査"], 8, ["顧客満…"]),
    ],
)
def test_a_name_keeps_what_sets_it_apart(names, room, expected):
    assert together(names, room) == expected


@pytest.mark.parametrize("width", [text_width, width_in_ems])
def test_any_names_fit_and_stay_different(width):
    draw, n_cut, n_numbered = random.Random(0), 0, 0
    for _ in range(300):
        stem = "".join(draw.choices(PIECES, k=draw.randrange(8)))
        made = (
            stem + "".join(draw.choices(PIECES, k=draw.randint(1, 8))) for _ in range(draw.randint(1, 12))
        )
        names, room = list(dict.fromkeys(made)), draw.randint(5, 30)
        short = together(names, room, width)
        assert len(set(short)) == len(names)
        for name, form in zip(names, short, strict=True):
            assert width(form) <= room
            assert (form == name) == (width(name) <= room)
            kept = re.sub(r"#\d+$", "", form)
            assert re.match(".*".join(map(re.escape, kept.split("…"))), name)
            n_cut += form != name
            n_numbered += kept != form and form[len(kept) :] not in name
    assert n_cut > 500
    assert n_numbered < n_cut / 20


def test_names_that_differ_in_more_places_than_there_is_room_for_are_numbered():
    names = [" and ".join(f"{number:06b}") for number in range(64)]
    short = together(names, 6)
    assert len(set(short)) == 64
    assert max(map(len, short)) <= 6


def test_the_readers_sentences_tell_long_names_apart():
    price, speed = (
        f"How satisfied are you with each part of our service? {part}" for part in ("Price", "Speed")
    )
    assert quoted(price) == f"“{price}”"
    assert re.fullmatch(
        "“How satisfied .*…Price” and “How satisfied .*…Speed”", all_named([price, speed]).text
    )
    assert len(quoted("x" * 100_000)) < 210
