"""One row checked against C5.0's rules, as a story for the player."""

from collections.abc import Mapping

import numpy as np

from treetutor.c50.rules.rule_set import VOTE_UNITS, RuleSet
from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Floats
from treetutor.drawing.palette import class_styles
from treetutor.explain.c50.models import clauses_of, vote_result, votes_on, voting_summary
from treetutor.explain.predicting import rules
from treetutor.explain.predicting.path import RowPath
from treetutor.explain.predicting.row import SourceRow, compare_with_actual, row_name, row_section
from treetutor.player.ensembles.canvas import empty_picture, whole_stage
from treetutor.player.ensembles.chapters import ChapterStory, MadeChapter
from treetutor.player.panes.glyphs import marker_run
from treetutor.player.panes.goal import RULES_LEARN, goal
from treetutor.player.predicting.voter_views import VoterViews
from treetutor.player.story import DataView, Frame
from treetutor.text.markup import escape, lines, note
from treetutor.text.messages import tr
from treetutor.text.numbers import format_number

_MAX_RULES_LISTED = 12


class RulePredictionStory(ChapterStory):
    """A step to introduce the row, one for each rule that it matches, and one for the result.

    Without the training `table` there is no data pane.
    """

    def __init__(
        self,
        key: str,
        table: EncodedTable | None,
        rule_set: RuleSet,
        values: Floats,
        unseen: Mapping[int, str] | None,
        origin: SourceRow | None,
    ) -> None:
        self._rule_set, self._origin, self._path = rule_set, origin, RowPath(rule_set.tree, values, unseen)
        self._column, self._votes = np.array(values, np.float64).reshape(-1, 1), votes_on(rule_set, values)
        super().__init__(key, rule_set.schema, [1] * (len(self._votes) + 2))
        self._views = VoterViews(table, [rule_set.tree], values, row_name(origin)) if table else None
        self.goal = goal(table, RULES_LEARN).html if table else ""

    def _make(self, number: int) -> MadeChapter:
        rule_set, origin, votes, views = self._rule_set, self._origin, self._votes, self._views
        if number == 0:
            caption, counter = rules.rules_opening(rule_set, row_name(origin)), tr("Start", context="noun")
            panel = row_section(self._path, origin, [rule_set.tree])
            data = views.opening() if views else DataView()
        elif number <= len(votes):
            vote = votes[number - 1]
            caption = rules.match_caption(vote)
            counter = tr("Match {number} of {total}", number=number, total=len(votes))
            panel = lines(
                rules.confidence_working(rule_set, vote.number),
                rules.votes_table(votes[:number]),
                note(voting_summary(rule_set)),
            )
            data = self._covered(vote.number)
        else:
            caption, counter = vote_result(rule_set, self._path.values), tr("Result")
            truth = compare_with_actual(rule_set.schema, float(rule_set.predict(self._column)[0]), origin)
            panel = lines(rules.votes_table(votes), truth, note(voting_summary(rule_set)))
            data = views.result(rule_set.predict_outputs) if views else DataView()
        listed = whole_stage(self._rule_list(number), "rules")
        frame = Frame(caption.html, f"<section>{panel.html}</section>", counter, data=data, beneath=listed)
        return [frame], [empty_picture(self.steps_of(number))]

    def _covered(self, number: int) -> DataView:
        if not self._views:
            return DataView()
        rule = self._rule_set.rules[number - 1]
        title = tr("Training rows that rule {number} covers", number=number)
        tested = [condition.attribute for condition in rule.requirements]
        return self._views.of_voter(title, self._rule_set.tree, tested, rule.fires)

    def _rule_list(self, step: int) -> str:
        """List the rules. Those that have voted come first, the latest at the top, so it is in sight."""
        n_rules, voted = len(self._rule_set.rules), [vote.number for vote in self._votes[:step]]
        is_result = step > len(self._votes)
        order = list(dict.fromkeys([*(voted if is_result else voted[::-1]), *range(1, n_rules + 1)]))
        cards = [
            self._card(number, is_checked=step > 0, is_present=not is_result and number in voted[-1:])
            for number in order[:_MAX_RULES_LISTED]
        ]
        more = note(tr("and {n} more", n=n_rules - len(cards))).html * (n_rules > len(cards))
        title = f"<h3>{escape(tr('Rules'))} <small>{escape(tr('Confidence'))}</small></h3>"
        return title + "".join(cards) + more

    def _card(self, number: int, is_checked: bool, is_present: bool) -> str:
        """Draw a rule with a line for each attribute, which says whether the row meets its conditions."""
        rule_set, rule = self._rule_set, self._rule_set.rules[number - 1]
        names, is_met = rule_set.schema.names, dict[str, bool]()
        for one in rule.requirements:
            name = names[one.attribute]
            is_met[name] = is_met.get(name, True) and bool(one.is_met(self._column)[0])
        conditions = "".join(
            f"<li><b>{('✓' if met else '✗') if is_checked else '•'}</b>{escape(str(clause))}</li>"
            for clause, met in zip(clauses_of(rule_set, rule), is_met.values(), strict=True)
        )
        style = sorted(class_styles(rule_set.schema))[rule.prediction]
        kind = "present" if is_present else "missed" * (is_checked and not all(is_met.values()))
        title = escape(tr("Rule {number}", number=number))
        answer = f"{marker_run(style)} {escape(rule_set.schema.classes[rule.prediction])}"
        confidence = format_number(rule.vote / VOTE_UNITS)
        return (
            f'<div class="rule {kind}"><p><span>{title}</span><b>{answer}</b><span>{confidence}</span></p>'
            f"<ul>{conditions}</ul></div>"
        )
