"""Every figure that a lesson quotes, in the lesson's own words, with the numbers computed here.

Each function is named for a lesson and yields phrases that must be in it. An option is written as
|its text|, and the right one as |right: its text|. A number that a question merely supposes is named once,
and its answer is computed from it.
"""

import math
import statistics

import numpy as np
import pandas as pd

from treetutor import CARTRegressor, ID3Classifier
from treetutor.data.encoded import encode
from treetutor.ensembles.bootstrap import expected_distinct_share
from treetutor.explain.forest.experiments import single_tree_settings
from treetutor.explain.working import Working
from treetutor.growing.settings import Settings
from treetutor.pruning.roles import Role
from treetutor.pruning.scores import cross_validate, scores
from treetutor.teaching.impurity.from_counts import impurity_of_counts, root_working, split_working
from treetutor.teaching.impurity.meanings import surprise
from treetutor.text.numbers import format_number
from treetutor_app.state import link, sources
from treetutor_app.state.catalogue import load_builtin
from treetutor_app.state.ensemble_settings import ENSEMBLE_PAGES
from treetutor_app.state.ensembles import fitted, load_ensemble
from treetutor_app.state.study import load_data, load_study

TENNIS = load_builtin("playtennis")
XOR = pd.DataFrame({"a": list("0011"), "b": list("0101")}), pd.Series(list("NYYN"), name="xor")


def study(source, **changes):
    """What a lesson's link or picture works on."""
    page, choices = source.address
    with link.with_choices(choices | changes):
        data = load_data(sources.current())
        return load_ensemble(ENSEMBLE_PAGES[page], data) if page in ENSEMBLE_PAGES else load_study(data)


def by_name(working):
    return {candidate.attribute.name: candidate for candidate in working.candidates}


def counts(totals):
    return "[{:g}+, {:g}−]".format(*totals.counts)


def share(part, whole):
    return rf"\frac{{{part:g}}}{{{whole:g}}}"


def trees(lesson):
    tree, model = study(lesson.picture).learned.tree, ID3Classifier().fit(TENNIS.X, TENNIS.y)
    yield f"For {tree.weight(0):g} days"
    yield f"{tree.n_leaves} leaves. No row passes more than {tree.depth} splits"
    yield f"**depth** is {tree.depth}."
    tomorrow = pd.DataFrame([["Rain", "Hot", "High", "Weak"]], columns=TENNIS.X.columns)
    assert not (TENNIS.X.astype(str).to_numpy() == tomorrow.to_numpy()).all(axis=1).any()
    assert tree.schema.index_of("Temperature") not in tree.tested_attributes
    yield f"|right: {model.predict(tomorrow)[0]}|"


def impurity(lesson):
    root = Working(study(lesson.picture).grown, 0).totals
    (yes, no), (p, q) = root.counts, (share(count, root.weight) for count in root.counts)
    yield f"{counts(root)}: {yes:g} days of Yes and {no:g} of No"
    yield f"toss gives {surprise(0.5):g} bit"
    yield rf"H = -{p}\log_2{p} - {q}\log_2{q}"
    yield f"That is {root.impurity:.3f} bits"
    yield f"calculation gives {root.impurity:.3f} bits"
    yield f"pure group has entropy {impurity_of_counts('entropy', (1, 0)):g}."
    yield f"two classes has entropy {impurity_of_counts('entropy', (1, 1)):g},"
    yield rf"G = 1 - \left({p}\right)^2 - \left({q}\right)^2 = {impurity_of_counts('gini', root.counts):.3f}"
    entropies = {group: impurity_of_counts("entropy", group) for group in ((4, 0), (3, 3), (60, 20))}
    for (plus, minus), bits in entropies.items():
        yield f"|{'right: ' * (bits == max(entropies.values()))}[{plus}+, {minus}−]|"
        yield f"ts entropy is {bits:.3g}"
    yield f"{counts(root)} becomes [{no:g}+, {yes:g}−]"


def id3(lesson):
    grown = study(lesson.picture).grown
    root, sunny = Working(grown, 0), Working(grown, grown.tree.children(0)[0])
    at_root, at_sunny, before = by_name(root), by_name(sunny), root.totals
    branches = root.split(root.winner.index).branches
    yield f"has entropy {before.impurity:.3f}"
    yield "Sunny {}, Overcast {} and Rain {}".format(*map(counts, branches))
    terms = (rf"{share(one.weight, before.weight)} \cdot {one.impurity:.3g}" for one in branches)
    yield " + ".join(terms)
    rounded = round(before.impurity, 3) - sum(
        round(b.weight / before.weight * b.impurity, 3) for b in branches
    )
    yield f"gains {at_root['Outlook'].gain:.3f} bits, or {rounded:.3f} if"
    yield f"{root.candidates[1].attribute.name} gains {root.candidates[1].gain:.3f} bits"
    yield f"{sunny.winner.attribute.name} gains {sunny.totals.impurity:.3f}, which is all of their entropy"
    yield f"gains {at_root['Humidity'].gain:.3f} at the root, but {at_sunny['Humidity'].gain:.3f} under"
    yield f"Wind gains {at_root['Wind'].gain:.3f} at the root and only {at_sunny['Wind'].gain:.3f} under"
    useless = split_working([(2, 2), (2, 2)], "entropy")
    halves = useless.split(0).branches
    yield "divides {} into {} and {}.".format(*map(counts, (useless.totals, *halves)))
    yield f"|right: {useless.by_attribute[0].gain:g}|"
    yield f"|{halves[0].weight / useless.totals.weight:g}|"
    yield f"|{useless.totals.impurity:g}|"


def c45(lesson):
    root = Working(study(lesson.picture).grown, 0)
    best, values = root.winner, root.column(0)
    below, above = values[values < best.threshold].max(), values[values > best.threshold].min()
    yield f"between {below:g} and {above:g}, and gains {best.gain:.3f}"
    yield f"midpoint, {best.threshold:g}."
    yield f"best threshold is {best.threshold:g}."
    with_day = encode(TENNIS.frame.drop(columns=TENNIS.target).astype(str), TENNIS.y)
    trap = root_working(with_day, Settings(algorithm="id3", criterion="gain_ratio", ratio_rule="plain"))
    day, outlook = trap.winner, by_name(trap)["Outlook"]
    yield f"Day gains all {day.gain:.3f} bits"
    yield f"{day.attribute.name} still wins, by {day.score:.3f} to Outlook's {outlook.score:.3f}"
    yield f"gains {outlook.gain:.3f}, and its split information is {outlook.split_information:.3f}"
    yield f"|About {outlook.gain * outlook.split_information:.2f}|"
    yield f"|right: About {outlook.score:.2f}|"
    yield f"|About {outlook.gain / trap.totals.impurity:.2f}|"
    yield f"of the classes, {trap.totals.impurity:.3f}"


def cart(lesson):
    loans, iris, steps = (Working(study(one).grown, 0) for one in lesson.links if one.address.page == "grow")
    yield f"{loans.winner.attribute.name} and {loans.tied[0].attribute.name} tie at {loans.winner.gain:.3f}"
    apart = iris.split(iris.winner.index).branches[0]
    assert apart.impurity == 0
    yield f"all {apart.weight:g} {iris.schema.classes[np.argmax(apart.counts)]} flowers"
    yield f"variance is {steps.totals.impurity:.3f} at the root"
    yield f"split at {steps.winner.threshold:g} removes {steps.winner.gain:.3f}"
    yield "means {} and {}".format(*(format_number(branch.mean) for branch in steps.split(0).branches))
    targets, alike = (2, 3, 10), np.zeros((3, 1))
    yield "targets {}, {} and {}.".format(*targets)
    yield f"|right: {CARTRegressor().fit(alike, targets).predict(alike)[0]:g}|"
    yield f"|{statistics.median(targets)}|"
    yield f"|{(min(targets) + max(targets)) / 2:g}|"


def overfitting(lesson):
    def accuracies(loans):
        folded = cross_validate(loans.data.encoded, loans.settings, loans.pruning)
        return scores(loans.learned)[Role.TRAINING].score, folded.score.score, folded.n_folds

    full, short = study(lesson.links[1]), study(lesson.links[1], max_depth="3")
    training, folded, n_folds = accuracies(full)
    yield f"into {n_folds} **folds**"
    yield f"{full.data.encoded.n_rows:,} loans"
    yield f"accuracy of {training:.1%}. In cross-validation it has only {folded:.1%}"
    yield f"gives {(full.data.table.y == 'good').mean():.1%}"
    training, folded, _ = accuracies(short)
    yield f"depth {short.learned.tree.depth}, and its training accuracy falls to {training:.1%}"
    yield f"accuracy rises to {folded:.1%}"


def pruning(lesson):
    learned = study(lesson.picture).learned
    before, after = (scores(learned, tree)[Role.TEST].score for tree in (learned.grown, learned.tree))
    yield f"{learned.grown.n_leaves} leaves become {learned.tree.n_leaves}"
    yield f"from {before:.1%} to {after:.1%}"
    first, pessimistic = learned.steps.decisions[0], study(lesson.links[1]).learned.steps.decisions[2]
    yield f"makes {first['as_subtree']:g} errors, and a leaf would make {first['as_leaf']:g}"
    yield f"has {pessimistic['as_subtree']:.3f} estimated errors"
    yield f"a leaf would have {pessimistic['as_leaf']:.3f}"
    as_subtree, as_leaf = 3, 1
    yield f"makes {as_subtree} errors, and a leaf in its place would make {as_leaf}"
    yield f"|right: It {'prunes' if as_leaf <= as_subtree else 'keeps'} the subtree|"


def _alone(forest):
    one_tree = fitted(forest.rows, single_tree_settings(forest.ensemble.settings))
    return one_tree.staged_errors(forest.rows.test)[0]


def bagging(lesson):
    bag, n_rows = study(lesson.picture), len(TENNIS.frame)
    yield f"prediction of {bag.ensemble.n_rounds} trees"
    yield f"With {n_rows} rows, a sample is expected to contain {expected_distinct_share(n_rows, n_rows):.1%}"
    yield f"approaches {expected_distinct_share(10**6, 10**6):.1%}"
    yield f"single tree misclassifies {_alone(bag):.1%}"
    yield f"the {bag.ensemble.n_rounds} trees together misclassify {bag.test_errors[-1]:.1%}"


def forests(lesson):
    wine = study(lesson.links[1])
    n_attributes, n_test = len(wine.schema.names), np.count_nonzero(wine.rows.test.weights)
    yield f"has {n_attributes} attributes, so each node tries {math.isqrt(n_attributes)}."
    yield f"misclassifies {_alone(wine) * n_test:.0f} of the {n_test} test rows"
    bagged = study(lesson.links[1], forest_max_features=str(n_attributes))
    assert bagged.test_errors[-1] == wine.test_errors[-1]
    yield f"forest of {wine.ensemble.n_rounds} trees misclassifies {wine.test_errors[-1] * n_test:.0f}."


def adaboost(lesson):
    toy = study(lesson.picture)
    model, first = toy.ensemble, toy.ensemble.round(0)
    n_rounds, missed = int(np.argmax(toy.training_errors == 0)) + 1, first.losses.argmax()
    yield f"vote of {n_rounds} splits"
    yield f"After {n_rounds} rounds"
    yield f"misclassifies {first.losses.sum():g} of the {len(first.losses)} rows"
    yield f"its weighted error is {first.error:g}."
    yield rf"\frac{{1}}{{2}}\ln\frac{{1-e}}{{e}} = {first.alpha:.4f}"
    assert math.isclose(first.alpha, math.log((1 - first.error) / first.error) / 2)
    yield f"from {first.weights[missed]:g} to {first.new_weights[missed]:.4f}"
    error = 0.5
    yield f"error is {error}."
    yield f"|{error}|"
    yield f"|right: {math.log((1 - error) / error) / 2:g}|"
    yield "weights {:.2f}, {:.2f} and {:.2f}".format(*model.alphas)
    yield f"|right: Yes, by {sum(model.alphas[:2]):.2f} to {model.alphas[2]:.2f}|"


def gradient_boosting(lesson):
    sine, flats = study(lesson.picture).ensemble, study(lesson.links[0])
    rents, start = flats.rows.training.targets, flats.ensemble.starting_totals(1).item()
    yield f"sum of {sine.n_rounds} small trees"
    yield f"rent of {len(rents)} flats"
    yield f"the mean, {start:,.0f}"
    yield f"costs {rents.max():,.0f}, so its residual is {rents.max() - start:g}"
    yield f"from {np.mean((rents - start) ** 2):,.0f} to {flats.training_errors[0]:,.0f}"
    hasty = study(lesson.links[2], boost_learning_rate="1").test_errors
    assert hasty[-1] > 1.2 * hasty.min(), "the highest rate should be seen to climb again"
    so_far, correction, rate = 100, 20, sine.settings.learning_rate
    yield f"such as {rate}"
    yield f"prediction is {so_far}. The new tree predicts {correction} for it"
    yield f"the learning rate is {rate}"
    yield f"|right: {so_far + rate * correction:g}|"
    yield f"|{so_far + correction}|"
    yield f"|{(so_far + correction) / 2:g}|"


def newton_boosting(lesson):
    flats = study(lesson.links[0])
    rents, lam = flats.rows.training.targets, flats.ensemble.settings.reg_lambda
    gradients = rents.mean() - rents

    def score(some):
        return some.sum() ** 2 / (len(some) + lam)

    yield r"loss $\frac{1}{2}(y - F)^2$, the gradient is $F - y$ and the Hessian is 1."
    yield from ("h = p(1 - p)", r"\frac{1}{2}Hw^2", r"\frac{1}{2}\lambda w^2", "G^2")
    yield f"residual of {-gradients[-1]:g} has a gradient of −{-gradients[-1]:g}"
    tree = flats.ensemble.trees[0]
    yield rf"$\lambda = {lam:g}$ its value is {tree.outputs[2, 0]:g}, not {-gradients[-1]:g}"
    left, right = gradients[:-1], gradients[-1:]
    yield f"{score(left):,.1f} + {score(right):,.0f} − {score(gradients):g} = {tree.gains[0]:,.1f}"
    second, pruned = score(left[:-1]) + score(left[-1:]) - score(left), study(lesson.links[2]).ensemble
    assert pruned.trees[0].n_leaves == 2
    yield rf"gains {second:,.1f}. With $\gamma$ at {pruned.settings.gamma:,.0f}, it is pruned"
    g, h = -6, 2
    yield f"G = −{-g} and H = {h}, and λ is {lam:g}."
    yield f"|right: {-g / (h + lam):g}|"
    yield from (f"|−{-g / (h + lam):g}|", f"|{-g / h:g}|", f"|{g**2 / (h + lam):g}|")


def limits(lesson):
    model = ID3Classifier().fit(*XOR)
    assert model.score(*XOR) == 1
    yield f"gain of {model.explain(0).to_frame()['gain'].max():g}."
    yield f"|right: Yes, with {model.tree_.n_leaves} leaves|"
    is_fraud = np.arange(1000) < 10
    accuracy = np.mean(~is_fraud)
    yield f"Of {len(is_fraud):,} payments, {is_fraud.sum()} are frauds"
    yield f"|right: Accuracy {accuracy:.0%}, recall of fraud 0%|"
    yield f"|Accuracy {accuracy:.0%}, recall of fraud {accuracy:.0%}|"
    yield "|Accuracy 50%, recall of fraud 0%|"
