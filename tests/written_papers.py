"""Reading a sheet, its key and its tables back from their files, as a student and a marker would."""

import csv
import io
import re
from typing import NamedTuple

import pandas as pd

from plain_text import plain


class Text(NamedTuple):
    text: str


class Asked(NamedTuple):
    """`listed` is the answer at the top of the key, and `worked` the one above its working."""

    letter: str
    label: str
    prompt: Text
    options: tuple
    listed: str
    worked: str


class DrawnTree(NamedTuple):
    nodes: list

    def to_dict(self):
        return {"nodes": self.nodes}


class PrintedPaper:
    """An exercise as `by_hand.solve` takes one. Only each question's options are not read from the files."""

    def __init__(self, topic, sheet, key, table, options, number=""):
        if number:
            sheet = sheet.split("<h2>")[int(number)]
        self.topic, self.frame = topic, _frame(table)
        statement, _, rest = sheet.partition("<table>")
        statement = statement.rpartition("</header>")[2]
        self.statement, self.given_tree = Text(plain(statement)), _tree(rest)
        self.cells = [plain(cell) for cell in re.findall("<td[^>]*>(.*?)</td>", rest)]
        blanks = re.findall(r'class="question blank"><p><b>(.*?)</b> (.*?)</p>', sheet)
        self.questions = [_asked(*blank, key, one) for blank, one in zip(blanks, options, strict=True)]


def records(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def _asked(letter, prompt, key, options):
    label, listed = re.search(f"<p>{re.escape(letter)} (.*?): <b>(.*?)</b></p>", key).groups()
    above_working = re.escape(f"<b>{letter}</b> {prompt}</p>")
    worked = re.search(f'{above_working}<p class="decision"><b>Answer: (.*?)</b>', key)[1]
    return Asked(letter, plain(label), Text(plain(prompt)), options, plain(listed), plain(worked))


def _frame(table):
    frame = pd.read_csv(io.BytesIO(table), keep_default_na=False)
    frame.index += 1
    return frame.astype(dict.fromkeys(frame.select_dtypes(exclude="number"), "category"))


def _tree(markup):
    """A node's parent is the one that stands above the start of its edge."""
    nodes, places, labels = {}, {}, {}
    classes = re.findall(r">([^<]+) \([+−]\)</text>", markup)
    for number, x, y, body in re.findall(
        r'<g data-node="(\d+)" transform="translate\((\S+) (\S+)\)">(.*?)(?=<g data-node|</svg>)', markup
    ):
        label, title, facts = (
            " ".join(map(plain, re.findall(f'<text class="(?:{kind})".*?</text>', body)))
            for kind in ("label", "test|leaf", "faint")
        )
        counts = [int(count) for count in re.findall(r"\d+", facts.partition("]")[0])]
        number = int(number)
        nodes[number] = {
            "counts": counts or [0],
            "prediction": classes[counts.index(max(counts))] if 'class="test"' in body else title,
            "attribute": title,
            "children": [],
            "branches": [],
        }
        places[number], labels[number] = (float(x), float(y)), label
    for child, x, y in re.findall(r'data-edge="(\d+)"[^>]* d="M(\S+) ([\d.]+)', markup):
        above = [
            one for one, (across, down) in places.items() if abs(across - float(x)) < 1 and down < float(y)
        ]
        parent, label = nodes[max(above, key=lambda one: places[one][1])], labels[int(child)]
        parent["children"].append(int(child))
        condition = label if label[0] in "≤>" else f"in {{{label}}}" if ", " in label else f"= {label}"
        parent["branches"].append(f"{parent['attribute']} {condition}")
    return DrawnTree(nodes) if nodes else None
