"""One row going down the finished tree, as a story for the player."""

from functools import lru_cache

from treetutor.data.encoded import EncodedTable
from treetutor.explain.predicting.path import RowPath
from treetutor.explain.predicting.result import result_caption, result_working
from treetutor.explain.predicting.row import SourceRow, compare_with_actual, row_name, row_section
from treetutor.explain.predicting.steps import path_table, visit_caption, visit_working
from treetutor.player import pictures
from treetutor.player.panes.goal import goal
from treetutor.player.predicting.data_views import PredictionViews
from treetutor.player.story import Chunk, Frame, NodeStyle, Picture, Position, Timeline, at_phases
from treetutor.properties import cached_property
from treetutor.text.markup import NOTHING, lines
from treetutor.text.messages import named, rich, tr

_NODES_IN_A_BLOCK = 16
_MAX_NODES_IN_VIEW = 40
_PHASE = "path"


class PredictionStory:
    """A step to introduce the row, one for each node that it visits, and one for the result."""

    def __init__(self, key: str, table: EncodedTable, path: RowPath, origin: SourceRow | None) -> None:
        self.key, self._path, self._tree, self._origin = key, path, path.tree, origin
        self._views, self._goal = (
            PredictionViews(table, path, self._timeline, row_name(origin)),
            goal(table).html,
        )
        self._frame = lru_cache(8 * _NODES_IN_A_BLOCK)(self._make_frame)
        self._window = lru_cache(4)(self._make_window)

    def __len__(self) -> int:
        return len(self._path.nodes) + 2

    def chunk(self, position: Position) -> Chunk:
        last = len(self) - 1
        block = max(min(position.step, last - 1) - 1, 0) // _NODES_IN_A_BLOCK
        frames = {0: self._opening, last: self._result}
        frames |= {self._step_of(node): self._frame(node) for node in self._nodes_around(block)}
        shown = [self._whole] if pictures.is_drawn_whole(self._tree) else [self._window(block), *self._ends]
        return Chunk(frames, shown, pictures.legend(self._tree.schema), self._goal)

    def _nodes_around(self, block: int) -> list[int]:
        return self._path.nodes[max(block - 1, 0) * _NODES_IN_A_BLOCK : (block + 2) * _NODES_IN_A_BLOCK]

    def _step_of(self, node: int) -> int:
        return self._path.places[node] + 1

    def _timeline(self, node: int) -> Timeline:
        """Light or dim a node at the step that sends the row towards it or away."""
        looks: tuple[NodeStyle, NodeStyle, NodeStyle] = (
            ("leaf", "lit-leaf", "dim-leaf") if self._tree.is_leaf(node) else ("test", "lit", "dim")
        )
        undecided, lit, dim = looks
        if node == 0:
            return [(0, lit)]
        fork = self._tree.parent(node)
        while fork not in self._path.places:
            fork = self._tree.parent(fork)
        return [(0, undecided), (self._step_of(fork), lit if node in self._path.places else dim)]

    def _draw(self, wanted: list[int], steps: range) -> Picture:
        def link(node: int) -> int | None:
            return self._step_of(node) if node in self._path.places else None

        return pictures.draw_picture(self._tree, wanted, steps, self._timeline, link)

    @cached_property
    def _whole(self) -> Picture:
        return self._draw([], range(len(self)))

    def _make_window(self, block: int) -> Picture:
        nodes = self._nodes_around(block)
        return self._draw(nodes, range(self._step_of(nodes[0]), self._step_of(nodes[-1]) + 1))

    @cached_property
    def _ends(self) -> list[Picture]:
        return [self._draw([0], range(1)), self._draw(self._path.ends[:1], range(len(self) - 1, len(self)))]

    def _make_frame(self, node: int) -> Frame:
        visit = self._path.visit(node)
        counter = tr("Node {number} of {total}", number=self._step_of(node), total=len(self._path.nodes))
        in_view = [node, *visit.children[:_MAX_NODES_IN_VIEW], *pictures.nodes_in_view(self._tree, node)]
        panel = at_phases([_PHASE], visit_working(self._path, visit))
        return Frame(
            visit_caption(self._path, visit).html,
            panel,
            counter,
            node,
            in_view,
            _PHASE,
            data=self._views.at_node(node),
        )

    @cached_property
    def _opening(self) -> Frame:
        tree, origin = self._tree, self._origin
        who = row_name(origin)
        if tree.is_leaf(0):
            caption = rich("{row} starts at the root, which is the tree's only leaf.", row=who)
        else:
            name = named(tree.attribute(0).name)
            caption = rich("{row} starts at the root, which splits on {attribute}.", row=who, attribute=name)
        panel = at_phases([_PHASE], row_section(self._path, origin, [tree]))
        return Frame(
            caption.html,
            panel,
            tr("Start", context="noun"),
            0,
            pictures.nodes_in_view(tree, 0),
            _PHASE,
            data=self._views.opening(),
        )

    @cached_property
    def _result(self) -> Frame:
        path, main_end = self._path, self._path.ends[0]
        is_divided = len(path.ends) > 1
        result = lines(result_working(path), NOTHING if is_divided else path_table(path, main_end))
        truth = compare_with_actual(self._tree.schema, path.prediction, self._origin)
        panel = at_phases([_PHASE], result) + at_phases([_PHASE], truth)
        in_view = [*self._tree.path(main_end)[::-1][:_MAX_NODES_IN_VIEW], *path.ends[:_MAX_NODES_IN_VIEW]]
        return Frame(
            result_caption(path).html,
            panel,
            tr("Result"),
            None if is_divided else main_end,
            in_view,
            _PHASE,
            data=self._views.result(),
        )
