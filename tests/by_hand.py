"""A student who works exercises with pencil and paper, from nothing but what the exercise shows.

None of the engine's arithmetic is used. `solve` gives the right answer, the answer that comes of rounding
every step to three decimals, and what each usual slip would give.
"""

import math
import operator
import re
from collections import Counter
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise, product
from statistics import fmean, median
from typing import NamedTuple

_COMPARISONS = {"≤": operator.le, ">": operator.gt, "<": operator.lt, "≥": operator.ge}


class Solution(NamedTuple):
    """`right` lists every right answer, and `slips` the figures of each slip."""

    right: list
    slips: dict
    by_the_book: float | None = None


def exactly(value):
    return value


def to_three(value):
    """Three decimals, or three digits of a small figure."""
    return round(value, 3) if abs(value) >= 0.01 else float(f"{value:.3g}")


def worked(method, **slips):
    slips = {name: value if isinstance(value, list) else [value] for name, value in slips.items()}
    return Solution([method(exactly)], {n.replace("_", "-"): v for n, v in slips.items()}, method(to_three))


def chosen(right, **slips):
    return Solution(right, {name.replace("_", "-"): values for name, values in slips.items()})


def solve(exercise, question):
    return _SOLVERS.get(exercise.topic, _about_a_node)(exercise, question, _rows_of(exercise))


@lru_cache(1)
def _rows_of(exercise):
    target = exercise.frame.columns[-1]
    return [dict(row, Row=number, y=row[target]) for number, row in exercise.frame.to_dict("index").items()]


def unquoted(wording):
    return re.sub("[“”]", "", wording.text)


def holds(condition, row):
    name, sign, value = re.fullmatch(r"(.+?) (=|≤|>|<|≥|in) (.+)", condition).groups()
    if sign in _COMPARISONS:
        return _COMPARISONS[sign](row[name], float(value))
    return row[name] in ([value] if sign == "=" else value[1:-1].split(", "))


def those_with(conditions, rows):
    return [row for row in rows if all(holds(one, row) for one in conditions.split(" and "))]


def ys(rows):
    return [row["y"] for row in rows]


def parts(test, rows):
    """The targets in each branch. A test is a category's name, or a condition on a number."""
    branches = {}
    for row in rows:
        branches.setdefault(row[test] if test in row else holds(test, row), []).append(row["y"])
    return list(branches.values())


def entropy(values, r=exactly, log=math.log2):
    shares = [r(count / len(values)) for count in Counter(values).values()]
    return r(-sum(r(share * r(log(share))) for share in shares))


def gini(values, r=exactly):
    return r(1 - sum(r(r(count / len(values)) ** 2) for count in Counter(values).values()))


def variance(values, r=exactly, less=0):
    mean = r(fmean(values))
    return r(sum(r((value - mean) ** 2) for value in values) / max(len(values) - less, 1))


def in_base(log):
    return lambda values, r=exactly: entropy(values, r, log)


def weighted_impurity(measure, test, rows, r=exactly):
    return r(sum(r(len(part) / len(rows) * measure(part, r)) for part in parts(test, rows)))


def gain(measure, test, rows, r=exactly):
    return measure(ys(rows), r) - weighted_impurity(measure, test, rows, r)


def split_information(test, rows, r=exactly, log=math.log2):
    return entropy([side for side, part in enumerate(parts(test, rows)) for _ in part], r, log)


def gain_ratio(test, rows, r=exactly):
    return r(gain(entropy, test, rows, r) / split_information(test, rows, r))


def best_of(scores, pick=max):
    return [
        name for name, score in scores.items() if math.isclose(score, pick(scores.values()), abs_tol=1e-9)
    ]


def _about_a_node(exercise, question, rows):
    measure = {"gini": gini, "variance": variance}.get(exercise.topic, entropy)
    prompt = unquoted(question.prompt).replace("the split on ", "the split ")
    if found := re.fullmatch(
        r"What is the (?:entropy|Gini impurity|variance) of (?:the rows with (.+)|.+)\?", prompt
    ):
        return _impurity(measure, those_with(found[1], rows) if found[1] else rows, rows)
    if found := re.fullmatch(r"What is the .+? of the best split on (.+)\?", prompt):
        return _gain(measure, best_of(_cuts(found[1], rows))[0], rows, rows)
    if found := re.fullmatch(
        r"(?:Use only the rows with (.+)\. )?What is the \w+ (?:gain|reduction) of the split (.+)\?", prompt
    ):
        return _gain(measure, found[2], those_with(found[1], rows) if found[1] else rows, rows)
    if found := re.fullmatch(r"What is the split information of the split (.+)\?", prompt):
        return _split_information(found[1], rows)
    if found := re.fullmatch(r"What is the gain ratio of the split (.+)\?", prompt):
        return _gain_ratio(found[1], rows)
    if found := re.match(r"What is the weighted Gini impurity of the split (.+)\?", prompt):
        return _gini_left(found[1], rows)
    if found := re.match(r"Which threshold t gives the split (.+) ≤ t", prompt):
        return _threshold(found[1], rows)
    if found := re.fullmatch(r"What does ID3 do at the node for the rows with (.+)\?", prompt):
        return _id3_step(found[1], list(exercise.frame.columns[:-1]), rows)
    if question.label == "Tree":
        return chosen(id3_trees(list(exercise.frame.columns[:-1]), exercise.frame, rows, rows, prompt))
    gains = {test: gain(measure, test, rows) for test in question.options}
    if exercise.topic != "gain-ratio":
        return chosen(best_of(gains), lowest=best_of(gains, min))
    ratios = {test: gain_ratio(test, rows) for test in gains}
    return chosen(best_of(ratios), lowest=best_of(ratios, min), not_divided=best_of(gains))


def _impurity(measure, here, rows):
    values, right = ys(here), measure(ys(here))
    if measure is variance:
        slips = {
            "n_less_one": variance(values, less=1),
            "deviation": right**0.5,
            "not_divided": right * len(here),
        }
    elif measure is gini:
        slips = {"sign": -right, "entropy": entropy(values), "squares_only": 1 - right}
    else:
        slips = {
            "sign": -right,
            "gini": gini(values),
            "ln": entropy(values, log=math.log),
            "log10": entropy(values, log=math.log10),
        }
    return worked(lambda r: measure(values, r), whole_table=measure(ys(rows)), **slips)


def _gain(measure, test, here, rows):
    before, after = measure(ys(here)), [measure(part) for part in parts(test, here)]
    left = weighted_impurity(measure, test, here)
    if measure is variance:
        slips = {
            "n_less_one": gain(lambda values, _: variance(values, less=1), test, here),
            "deviation": gain(lambda values, _: variance(values) ** 0.5, test, here),
            "not_divided": (before - left) * len(here),
        }
    elif measure is gini:
        slips = {"entropy": gain(entropy, test, here)}
    else:
        slips = {
            "gini": gain(gini, test, here),
            "ln": gain(in_base(math.log), test, here),
            "log10": gain(in_base(math.log10), test, here),
        }
    return worked(
        lambda r: gain(measure, test, here, r),
        sign=left - before,
        left_over=left,
        averaged=before - fmean(after),
        summed=before - sum(after),
        whole_table=gain(measure, test, rows),
        root_impurity=measure(ys(rows)) - left,
        **slips,
    )


def _split_information(test, rows):
    return worked(
        lambda r: split_information(test, rows, r),
        ln=split_information(test, rows, log=math.log),
        log10=split_information(test, rows, log=math.log10),
        sign=-split_information(test, rows),
        class_entropy=entropy(ys(rows)),
        left_over=weighted_impurity(entropy, test, rows),
        averaged=math.log2(len(parts(test, rows))),
    )


def _gain_ratio(test, rows):
    gained, information = gain(entropy, test, rows), split_information(test, rows)
    return worked(
        lambda r: gain_ratio(test, rows, r),
        not_divided=gained,
        class_entropy=gained / entropy(ys(rows)),
        left_over=weighted_impurity(entropy, test, rows) / information,
        sign=-gained / information,
        inverted=[information / gained] if gained > 1e-9 else [],
    )


def _gini_left(test, rows):
    after = [gini(part) for part in parts(test, rows)]
    return worked(
        lambda r: weighted_impurity(gini, test, rows, r),
        averaged=fmean(after),
        summed=sum(after),
        entropy=weighted_impurity(entropy, test, rows),
        gain=gain(gini, test, rows),
        squares_only=weighted_impurity(lambda values, _: 1 - gini(values), test, rows),
    )


def _cuts(name, rows):
    tests = (f"{name} ≤ {(low + high) / 2}" for low, high in pairwise(sorted({row[name] for row in rows})))
    return {test: gain(entropy, test, rows) for test in tests}


def _threshold(name, rows):
    values = [row[name] for row in rows]
    best, worst = (
        [float(test.split()[-1]) for test in best_of(_cuts(name, rows), pick)] for pick in (max, min)
    )
    as_in_weka = [max(value for value in values if value <= cut) for cut in best]
    above = [min(value for value in values if value > cut) for cut in best]
    return chosen(best + as_in_weka, upper_value=above, lowest=worst, mean=[fmean(values)])


def majority(rows):
    return best_of(Counter(ys(rows)))


def _id3_choice(names, here):
    """The gain of each attribute, unless the rows agree. Mitchell splits even where nothing is gained."""
    is_mixed = len(set(ys(here))) > 1
    return {name: gain(entropy, name, here) for name in names if is_mixed}


def _id3_step(path, names, rows):
    here, left = those_with(path, rows), [name for name in names if f" {name} = " not in f" {path}"]
    gains = {f"Split on {name}": score for name, score in _id3_choice(left, here).items()}
    if not gains:
        voters = here or those_with(path.rpartition(" and ")[0], rows)
        needless = [f"Split on {name}" for name in left if len(set(ys(here))) == 1]
        return chosen([f"Leaf: {name}" for name in majority(voters)], needless=needless)
    overall = best_of({f"Split on {name}": gain(entropy, name, rows) for name in left})
    leaves = [f"Leaf: {name}" for name in set(ys(rows))]
    return chosen(best_of(gains), lowest=best_of(gains, min), whole_table=overall, early=leaves)


def id3_trees(names, frame, here, above, rules):
    """Every tree that is right. A tie is settled only by what the `rules` say."""
    gains = _id3_choice(names, here)
    if not gains:
        classes, order = majority(here or above), re.search(r"first in this order: (.+)\.", rules)
        return [min(classes, key=order[1].split(", ").index)] if order and classes[1:] else classes
    trees = []
    for best in best_of(gains)[: 1 if "choose the one furthest left" in rules else None]:
        left = [name for name in names if name != best]
        branches = (
            [
                f"{value}: {tree}"
                for tree in id3_trees(left, frame, [row for row in here if row[best] == value], here, rules)
            ]
            for value in frame[best].cat.categories
        )
        trees += [f"{best} ({'; '.join(chosen)})" for chosen in product(*branches)]
    return trees


class Drawn:
    """A node of the given tree, as its picture shows it."""

    def __init__(self, nodes, number=0, path=()):
        node = nodes[number]
        self.counts, self.says, self.path, self.branches = (
            node["counts"],
            node["prediction"],
            path,
            node["branches"],
        )
        self.children = [
            Drawn(nodes, child, (*path, way))
            for child, way in zip(node["children"], self.branches, strict=True)
        ]
        self.name = f"{node['attribute']} ({'below ' + ' and '.join(path) if path else 'the root'})"
        self.n, self.errors = sum(self.counts), sum(self.counts) - max(self.counts)

    def all(self):
        return [self, *(node for child in self.children for node in child.all())]

    def leaves(self):
        return [node for node in self.all() if not node.children]

    def reached_by(self, row):
        return all(holds(condition, row) for condition in self.path)

    def predict(self, row):
        return next(leaf.says for leaf in self.leaves() if leaf.reached_by(row))


def _given(exercise):
    return Drawn(exercise.given_tree.to_dict()["nodes"])


def _judged(exercise):
    name = re.search(r"subtree at the node (.+?) with a leaf", exercise.statement.text)[1]
    return next(node for node in _given(exercise).all() if node.children and node.name == name)


def _cut_if(condition, **slips):
    return chosen(["Prune the subtree" if condition else "Keep the subtree"], **slips)


def _classify(exercise, question, rows):
    tree = _given(exercise)
    if question.options:
        row = rows[int(question.label.split()[1]) - 1]
        return chosen([tree.predict(row)], own_class=[row["y"]])
    n_right = sum(tree.predict(row) == row["y"] for row in rows)
    return worked(lambda r: r(n_right / len(rows)), complement=1 - n_right / len(rows), count=n_right)


def _reduced_error(exercise, question, rows):
    tree, node = _given(exercise), _judged(exercise)
    here = [row for row in rows if node.reached_by(row)]
    as_subtree, as_leaf = (
        sum(tree.predict(row) != row["y"] for row in here),
        sum(node.says != y for y in ys(here)),
    )
    if question.options:
        return _cut_if(as_leaf <= as_subtree, tie=["Keep the subtree"] * (as_leaf == as_subtree))
    if "subtree" in question.label:
        everywhere = sum(tree.predict(row) != row["y"] for row in rows)
        training = sum(leaf.errors for leaf in node.leaves())
        return worked(
            lambda _: as_subtree, training=training, whole_table=everywhere, complement=len(here) - as_subtree
        )
    return worked(
        lambda _: as_leaf,
        training=node.errors,
        whole_table=sum(node.says != y for y in ys(rows)),
        complement=len(here) - as_leaf,
        relabelled=sum(majority(here)[0] != y for y in ys(here)),
    )


def upper_limit(errors, n, r=exactly, z=0.69):
    f = r(errors / n)
    root = r(math.sqrt(f / n - f * f / n + z * z / (4 * n * n)))
    return r(r(f + r(z * z / (2 * n)) + r(z * root)) / r(1 + z * z / n))


def _pessimistic(exercise, question, _):
    node = _judged(exercise)
    leaves = [leaf for leaf in node.leaves() if leaf.n]
    limits, errors = (
        [upper_limit(leaf.errors, leaf.n) for leaf in leaves],
        sum(leaf.errors for leaf in leaves),
    )

    def rate(r):
        return r(sum(r(leaf.n * upper_limit(leaf.errors, leaf.n, r)) for leaf in leaves) / node.n)

    if question.options:
        return _cut_if(
            upper_limit(node.errors, node.n) <= rate(exactly),
            training=["Keep the subtree"] * (errors < node.errors),
        )
    if "subtree" in question.label:
        return worked(
            rate,
            averaged=fmean(limits),
            summed=sum(limits),
            training=errors / node.n,
            count=rate(exactly) * node.n,
            pooled=upper_limit(errors, node.n),
        )
    return worked(
        lambda r: upper_limit(node.errors, node.n, r),
        training=node.errors / node.n,
        count=node.n * upper_limit(node.errors, node.n),
        complement=upper_limit(node.n - node.errors, node.n),
        sign=upper_limit(node.errors, node.n, z=-0.69),
        j48=upper_limit(node.errors + 0.5, node.n, z=0.6744897501960817),
    )


def _cost_complexity(exercise, question, rows):
    n_rows = len(rows)
    links = {node.name: node for node in _given(exercise).all() if node.children}

    def g(node, r=exactly, n=n_rows, less=1):
        errors = sum(leaf.errors for leaf in node.leaves())
        return r((r(node.errors / n) - r(errors / n)) / (len(node.leaves()) - less))

    strengths = {name: g(node) for name, node in links.items()}
    if alpha := re.search(r"α = ([\d.]+)", question.prompt.text):
        return _cut_if(min(strengths.values()) <= float(alpha[1]))
    if question.options:
        return chosen(best_of(strengths, min), highest=best_of(strengths))
    node = links[question.label.removeprefix("g of ")]
    return worked(
        lambda r: g(node, r),
        sign=-g(node),
        count=g(node, n=1),
        node_rows=g(node, n=node.n),
        all_leaves=g(node, less=0),
        not_divided=g(node) * (len(node.leaves()) - 1),
    )


def _bootstrap(exercise, question, rows):
    draws = [
        int(number) for number in re.search(r"were drawn: (.+)\.", exercise.statement.text)[1].split(",")
    ]
    n, n_drawn = len(rows), len(set(draws))
    missed = (1 - 1 / n) ** n
    assert len(draws) == n
    if "out-of-bag" in question.label:
        return worked(
            lambda r: r(1 - n_drawn / n),
            complement=n_drawn / n,
            count=n - n_drawn,
            expected=missed,
            limit=1 / math.e,
        )
    if "Expected" in question.label:
        return worked(
            lambda r: 1 - r(r(1 - 1 / n) ** n),
            complement=missed,
            limit=1 - 1 / math.e,
            this_sample=n_drawn / n,
            one_draw=1 / n,
        )
    fitting = {row["Row"] for row in those_with(re.search(r"has (.+)\?", question.prompt.text)[1], rows)}
    count = sum(draw in fitting for draw in draws)
    return worked(
        lambda r: r(count / n),
        whole_table=len(fitting) / n,
        no_repeats=len(fitting & set(draws)) / n_drawn,
        count=count,
    )


def _adaboost(exercise, question, rows):
    text = unquoted(exercise.statement)
    given = re.search(r"AdaBoost\. (.+?) the weight (\d+/\d+)(?:, and every other row has (\d+/\d+))?", text)
    heavy = [int(number) for number in re.findall(r"\d+", given[1])]
    fractions = [Fraction(given[2] if row["Row"] in heavy or not heavy else given[3]) for row in rows]
    assert sum(fractions) == 1
    inside, condition, outside = re.search(
        r"The stump predicts (.+?) if (.+), and (.+?) otherwise", text
    ).groups()
    wrong = [(inside if holds(condition, row) else outside) != row["y"] for row in rows]
    half = "½" in text

    def error(r=exactly):
        return r(sum(r(float(weight)) for weight, is_wrong in zip(fractions, wrong, strict=True) if is_wrong))

    def alpha(r=exactly, log=math.log, half=half):
        return r(r(log(r((1 - error(r)) / error(r)))) / (2 if half else 1))

    def multiplied(r=exactly, sign=1, shrinks=half):
        factors = [r(math.exp(sign * alpha(r) * (1 if is_wrong else -shrinks))) for is_wrong in wrong]
        return [r(r(float(weight)) * factor) for weight, factor in zip(fractions, factors, strict=True)]

    if question.label == "Weighted error e":
        return worked(error, unweighted=fmean(wrong), complement=1 - error(), count=sum(wrong))
    if question.label == "Stump's weight α":
        return worked(
            alpha,
            convention=alpha(half=not half),
            log10=alpha(log=math.log10),
            log2=alpha(log=math.log2),
            sign=-alpha(),
        )
    row = int(question.label.split()[-1]) - 1

    def new(r=exactly, **ways):
        return r(multiplied(r, **ways)[row] / sum(multiplied(r, **ways)))

    return worked(new, not_normalised=multiplied()[row], sign=new(sign=-1), convention=new(shrinks=not half))


def _gradient_boosting(exercise, question, rows):
    rate, condition = re.search(
        r"learning rate of ([\d.]+\d).*with the split (.+)\.", exercise.statement.text
    ).groups()
    rate, start = float(rate), fmean(ys(rows))
    if question.label == "Initial prediction F₀":
        return worked(lambda r: r(start), median=median(ys(rows)), zero=0, summed=sum(ys(rows)))

    def leaf(targets, r=exactly):
        return r(fmean(y - r(start) for y in targets))

    if question.label.startswith("Leaf value"):
        here = ys(those_with(question.label.removeprefix("Leaf value for "), rows))
        return worked(
            lambda r: leaf(here, r),
            sign=-leaf(here),
            targets=fmean(here),
            summed=leaf(here) * len(here),
            rate=rate * leaf(here),
            whole_table=leaf(ys(rows)),
        )
    row = rows[int(question.label.split()[-1]) - 1]
    residual, here = (
        row["y"] - start,
        ys(one for one in rows if holds(condition, one) == holds(condition, row)),
    )
    if question.label.startswith("Residual"):
        return worked(lambda r: row["y"] - r(start), sign=-residual, squared=residual**2, targets=row["y"])
    return worked(
        lambda r: r(start) + r(rate * leaf(here, r)),
        no_rate=start + leaf(here),
        sign=start - rate * leaf(here),
        no_start=rate * leaf(here),
        own_residual=start + rate * residual,
    )


def _newton_boosting(exercise, question, rows):
    stated = r"λ = (\S+)\. Let y be 1 for (.+), and other.* p = (\S+) of.* with the split (.+)\."
    lam, name, p, condition = re.search(stated, unquoted(exercise.statement)).groups()
    lam, p = float(lam), float(p)
    h = p * (1 - p)

    def total(some):
        return sum(p - (str(row["y"]) == name) for row in some)

    def gain(r=exactly, h=h, lam=lam, root=1):
        sides = [[row for row in rows if holds(condition, row) == side] for side in (True, False)]
        left, right, whole = (r(total(some) ** 2 / (len(some) * h + lam)) for some in (*sides, rows))
        return left + right - root * whole

    if question.label == "Gain of the split":
        return worked(gain, no_lambda=gain(lam=0), half=gain() / 2, no_root=gain(root=0), counted=gain(h=1))
    if question.label.startswith("Leaf value"):
        here = those_with(question.label.removeprefix("Leaf value for "), rows)
        g, n = total(here), len(here)
        w = -g / (n * h + lam)
        return worked(lambda r: r(w), sign=-w, no_lambda=-g / (n * h), counted=-g / (n + lam), score=-g * w)
    y = str(rows[int(question.label.split()[-1]) - 1]["y"]) == name
    if question.label.startswith("Gradient"):
        return worked(lambda r: p - y, sign=y - p, other_class=p - (not y))
    return worked(lambda r: h, one=1, squared=(p - y) ** 2)


_SOLVERS = {
    "classify": _classify,
    "reduced-error": _reduced_error,
    "pessimistic": _pessimistic,
    "cost-complexity": _cost_complexity,
    "bootstrap": _bootstrap,
    "adaboost": _adaboost,
    "gradient-boosting": _gradient_boosting,
    "newton-boosting": _newton_boosting,
}
