"""What the impurities mean: surprise, the length of a code, deviance, and the chance of a wrong label."""

import heapq
import math
from itertools import product
from typing import NamedTuple

import numpy as np

from treetutor.data.schema import Floats
from treetutor.teaching.impurity.input_parsing import Counts
from treetutor.text.messages import Message


class Event(NamedTuple):
    """An event that happens in `ways` of `outcomes` equally likely outcomes."""

    name: Message
    ways: int
    outcomes: int

    @property
    def chance(self) -> float:
        return self.ways / self.outcomes


EVENTS = (
    Event(Message("A certain event"), 1, 1),
    Event(Message("A coin shows heads"), 1, 2),
    Event(Message("A die shows six"), 1, 6),
    Event(Message("One card of 52"), 1, 52),
    Event(Message("Ten coins show heads"), 1, 2**10),
    Event(Message("A royal flush in poker"), 4, math.comb(52, 5)),
    Event(Message("Lottery: 6 of 45"), 1, math.comb(45, 6)),
)


def surprise(chance: float) -> float:
    """The self-information −log₂ p, in bits."""
    return math.log2(1 / chance)


def huffman_code(counts: Counts) -> dict[int, str]:
    """The word of each class that has rows: the two rarest groups are joined until one is left."""
    words = {index: "" for index, count in enumerate(counts) if count > 0}
    groups = [(counts[index], -index, [index]) for index in words]
    heapq.heapify(groups)
    while len(groups) > 1:
        rarer, commoner = heapq.heappop(groups), heapq.heappop(groups)
        for bit, (_, _, members) in (("1", rarer), ("0", commoner)):
            for index in members:
                words[index] = bit + words[index]
        heapq.heappush(groups, (rarer[0] + commoner[0], commoner[1], commoner[2] + rarer[2]))
    return words


def mean_code_length(counts: Counts, together: int = 1) -> float:
    """The average length of a Huffman code that has a word for each run of `together` rows."""
    runs = tuple(math.prod(run) for run in product(counts, repeat=together))
    return sum(runs[index] * len(word) for index, word in huffman_code(runs).items()) / sum(runs) / together


def deviance(counts: Counts, chances: Counts) -> float:
    """−2 times the log-likelihood of the rows, if a leaf gives their classes these chances."""
    pairs = zip(counts, chances, strict=True)
    return 2 * math.log(2) * sum(count * surprise(chance) for count, chance in pairs if count)


def simulate_mislabelling(counts: Counts, n_draws: int, seed: int) -> Floats:
    """Simulate labelling a random row as another random row. Gives the number wrong after each draw."""
    shares = np.array(counts) / sum(counts)
    drawn = np.random.default_rng(seed).choice(len(counts), (n_draws, 2), p=shares)
    return np.cumsum(drawn[:, 0] != drawn[:, 1], dtype=np.float64)
