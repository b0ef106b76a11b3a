"""A story in chapters, which are made when the player comes near them and sent a few at a time."""

from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

from treetutor.data.schema import Schema
from treetutor.player import pictures
from treetutor.player.story import Chunk, Frame, Picture, Position

MadeChapter = tuple[Sequence[Frame], Sequence[Picture]]


class ChapterStory(ABC):
    """`lengths` gives each chapter's number of steps, and `goal` says what is predicted from what."""

    goal = ""
    _block = 12  # steps; about two and a half blocks are sent at a time

    def __init__(self, key: str, schema: Schema, lengths: Sequence[int]) -> None:
        self.key, self._legend = key, pictures.legend(schema)
        self._starts = list(accumulate(lengths, initial=0))
        self._forget_chapters()

    @abstractmethod
    def _make(self, number: int) -> MadeChapter: ...

    def _forget_chapters(self) -> None:
        self._made = lru_cache(4 * self._block)(self._make)

    def __len__(self) -> int:
        return self._starts[-1]

    def chapter_at(self, step: int) -> int:
        return bisect_right(self._starts, step) - 1

    def steps_of(self, chapter: int) -> range:
        return range(*self._starts[chapter : chapter + 2])

    def chunk(self, position: Position) -> Chunk:
        start = position.step - position.step % self._block
        first, last = max(start - self._block // 2, 0), min(start + 2 * self._block, len(self) - 1)
        frames, shown = dict[int, Frame](), list[Picture]()
        for number in range(self.chapter_at(first), self.chapter_at(last) + 1):
            own_frames, own_pictures = self._made(number)
            frames.update(zip(self.steps_of(number), own_frames, strict=True))
            shown += own_pictures
        return Chunk(frames, shown, self._legend, self.goal)
