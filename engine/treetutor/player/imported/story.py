"""One tree of another library's model, node by node, as a story for the player."""

from dataclasses import replace

from treetutor.explain.ensembles.members import tree_count
from treetutor.explain.growing.captions import node_size_text
from treetutor.explain.imported import nodes
from treetutor.explain.imported.prediction import imported_tree_name
from treetutor.explain.imported.scoring import NodeScores, ScoredSplit, match_rows
from treetutor.importers.model import ImportedModel
from treetutor.player import pictures
from treetutor.player.ensembles.chapters import ChapterStory, MadeChapter
from treetutor.player.panes.data_pane import DataPane
from treetutor.player.story import DataView, Frame, Picture, Preview, Timeline, at_phases
from treetutor.properties import cached_property
from treetutor.text.markup import RichText, escape, lines, note, paragraph, tagged
from treetutor.text.messages import named, rich, sentences, tr
from treetutor.text.numbers import format_number

_MAX_LISTED, _PHASE = 4, "node"


def imported_goal(model: ImportedModel) -> str:
    return rich(
        "{library} trained this model of {trees} to predict {target}.",
        trees=tree_count(len(model.trees)),
        library=model.stored.library,
        target=named(model.schema.target),
    ).html


class ImportedStory(ChapterStory):
    """A step for each node, and one for the whole tree. If the rows match, candidates precede each split."""

    def __init__(self, key: str, model: ImportedModel, number: int) -> None:
        self._model, self._number, self._tree = model, number, model.trees[number]
        self.match, self._rows = match_rows(model, number)
        is_scored = (self._tree.nodes["n_children"] > 0) & (self._rows is not None)
        super().__init__(key, self._tree.schema, [*(1 + is_scored).tolist(), 1])
        self.goal, self.has_rows = imported_goal(model), self._rows is not None
        if self._rows:
            self._pane = DataPane(self._rows.table.with_repeats(), self._rows.recounted, self._timeline)

    def _make(self, number: int) -> MadeChapter:
        tree, model = self._tree, self._model
        if number < tree.n_nodes:
            return self._node_frames(number), [self._picture(number, number)]
        caption = rich("This is the whole tree: **{size}**.", size=node_size_text(tree))
        data = self._pane.whole() if self._rows and not model.fits_residuals else DataView()
        return [Frame(caption.html, "", tr("Whole tree"), data=data)], [self._picture(0, number)]

    def _node_frames(self, node: int) -> list[Frame]:
        tree, model, place = self._tree, self._model, (self._model, self._number, node)
        counter = tr("Node {number} of {total}", number=node + 1, total=tree.n_nodes)
        data = self._pane.at_node(node, self._rows.rows_at(node)) if self._rows else DataView()
        stored, source = nodes.stored_section(*place), note(nodes.about_rows(model, self.match))

        def frame(caption: RichText, panel: str, is_split: bool = False, **more: object) -> Frame:
            in_view = pictures.nodes_in_view(tree, node, is_split)
            return Frame(caption.html, panel, counter, node, in_view, _PHASE, data=data, **more)  # type: ignore[arg-type]

        plain = at_phases([_PHASE], lines(stored, source))
        if tree.is_leaf(node):
            return [frame(nodes.leaf_caption(*place), plain)]
        choice = nodes.choice_caption(*place)
        scores = self._rows and NodeScores(self._rows, node)
        if not scores or not scores.candidates:
            return [frame(choice, plain, True)] * len(self.steps_of(node))
        listed = scores.candidates[:_MAX_LISTED]
        previews = {
            one.attribute: Preview(
                rich(
                    "**{split}** gains **{gain}**.", split=nodes.split_name(one), gain=format_number(one.gain)
                ).html,
                data,
                "",
                nodes.calculation(model, self.match, scores, one).html,
            )
            for one in listed
        }
        own = [nodes.calculation(model, self.match, scores, scores.own)] if scores.own else []
        reasons = nodes.reasons(model, self.match, scores)
        # A caption has room for one reason.
        in_caption, in_panel = ([], reasons) if reasons[1:] else (reasons, [])
        previewed = '<section class="previewed"></section>'
        return [
            frame(
                nodes.best_caption(scores),
                previewed + at_phases([_PHASE], source),
                beneath=self._candidate_list(scores, listed, False),
                previews=previews,
                chosen=listed[0].attribute,
            ),
            frame(
                sentences(choice, nodes.verdict(scores), *in_caption),
                previewed
                + at_phases([_PHASE], lines(*map(paragraph, in_panel), stored, *own), "unless-picked"),
                True,
                beneath=self._candidate_list(scores, listed, True),
                previews=previews,
            ),
        ]

    def _candidate_list(self, scores: NodeScores, listed: list[ScoredSplit], shows_choice: bool) -> str:
        """List our best splits. The library's is marked among them, or added if it is none of them."""
        own, splits = scores.own, list(listed)
        if shows_choice and own:
            splits = [one for one in splits if one.attribute != own.attribute or not scores.equals_own(one)]
            splits.insert(sum(one.gain > own.gain and not scores.equals_own(one) for one in splits), own)
        rows = []
        for one in splits:
            marks = 'class="winner"' if one is own else f'data-choice="{one.attribute}" tabindex="0"'
            chosen = tr("chosen by {library}", library=self._model.stored.library) if one is own else ""
            rows.append(
                f'<tr {marks}><td style="white-space:normal">{escape(nodes.split_name(one))}</td>'
                f'<td style="width:15%">{self._sides(one)}</td>'
                f'<td class="score" style="white-space:normal;width:25%">{tagged("small", chosen).html} '
                f"<span>{format_number(one.gain)}</span></td></tr>"
            )
        if (n_more := len(scores.candidates) - len(listed)) > 0:
            more = escape(tr("and {n:,} more attribute", "and {n:,} more attributes", n=n_more))
            is_own_last = splits[-1] is own and len(splits) > len(listed)
            rows.insert(len(rows) - is_own_last, f'<tr class="out"><td colspan="3">{more}</td></tr>')
        title = escape(tr("Our best splits, by attribute"))
        head = f'<th colspan="2">{title}</th><th>{escape(tr("Gain"))}</th>'
        return (
            f'<div class="offers candidates" style="--lines:{len(listed) + 2}"><table>'
            f"<thead><tr>{head}</tr></thead><tbody>{''.join(rows)}</tbody></table></div>"
        )

    def _sides(self, split: ScoredSplit) -> str:
        if not split.split.known.counts:
            return ""
        sides = (
            f'<span style="flex:{100 * side.weight / split.split.known.weight:.0f}">'
            f"{self._pane.glyphs.mix(side)}</span>"
            for side in split.split.branches
        )
        return f'<div class="sides">{"".join(sides)}</div>'

    def _decided(self, node: int) -> int:
        return self.steps_of(node)[-1]

    def _timeline(self, node: int) -> Timeline:
        opened = self._decided(self._tree.parent(node)) if node else 0
        return [(opened, "open"), (self._decided(node), "leaf" if self._tree.is_leaf(node) else "test")]

    def _picture(self, node: int, chapter: int) -> Picture:
        return (
            self._whole if pictures.is_drawn_whole(self._tree) else self._draw([node], self.steps_of(chapter))
        )

    @cached_property
    def _whole(self) -> Picture:
        return self._draw([], range(len(self)))

    def _draw(self, wanted: list[int], steps: range) -> Picture:
        picture = pictures.draw_picture(self._tree, wanted, steps, self._timeline, self._decided)
        title = imported_tree_name(self._model, self._number) if self._model.trees[1:] else ""
        return replace(picture, remark=" · ".join(filter(None, [title, picture.remark])))
