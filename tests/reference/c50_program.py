"""Running R's C50 package on tables. Needs `Rscript` with C50, such as conda-forge's r-c50.

A tree is outlined as its non-empty nodes: [attribute, threshold, weight, class, children], and a rule as
[class, cover, correct, conditions]. Run in tests/, `python -m reference.c50_program` records the built-in
tables again.
"""

import json
import re
import tempfile
from pathlib import Path

import numpy as np

from reference.programs import RECORDINGS, TABLES, run, write_rows
from treetutor.data.encoded import encode
from treetutor.growing.costs import cost_matrix
from treetutor.growing.settings import Settings
from treetutor_app.state.catalogue import load_builtin

C50_RECORDINGS = RECORDINGS / "c50"
# 600 good and 200 bad rows weigh 0.5 and 2.5 under costs, which leaves rounding no ties to decide.
EVEN_WEIGHTS = "german-credit-800"
_FIELD = re.compile(r'(\w+)=((?:"[^"]*",?)+)')
_READ = """
data <- read.csv("{file}", na.strings = "?")
counts <- c({counts})
for (i in seq_along(counts)) data[[i]] <-
  if (counts[i]) factor(data[[i]], paste0("v", seq_len(counts[i]) - 1)) else as.numeric(data[[i]])
x <- data[-ncol(data)]
"""
_FIT = """
costs <- {costs}
if (length(costs)) costs <- matrix(costs, nlevels(data$y), dimnames = rep(list(levels(data$y)), 2))
fit <- C50::C5.0(x, data$y, trials = {trials}, rules = {rules}, costs = costs,
                 control = C50::C5.0Control(subset = {subsets}, winnow = {winnow}, minCases = {least}))
cat("RUN", as.integer(predict(fit, x)) - 1, "\n", fit$tree, fit$rules, "\n")
"""


def runs_for(schema):
    """With costs, taking the last class for the first costs 5."""
    return {
        "defaults": Settings("c50"),
        "no_subsets": Settings("c50", subsets=False),
        "winnow": Settings("c50", winnow=True),
        "rules": Settings("c50", rules=True),
        "boost": Settings("c50", trials=5),
        "costs": Settings("c50", costs=((schema.classes[-1], schema.classes[0], 5),)),
    }


def run_c50(jobs):
    """`jobs` pairs each table with its list of settings. Returns one record for each of these."""
    with tempfile.TemporaryDirectory() as folder:
        script = []
        for number, (table, runs) in enumerate(jobs):
            names, counts, rows = write_rows(table)
            file = Path(folder, f"{number}.csv")
            file.write_text("\n".join([",".join(names), *rows, ""]))
            script.append(_READ.format(file=file, counts=str(counts)[1:-1]))
            script += [_fitting(table, settings) for settings in runs]
        Path(folder, "fit.R").write_text("".join(script))
        return [_record(printed) for printed in run("Rscript", Path(folder, "fit.R")).split("RUN")[1:]]


def _fitting(table, settings):
    # R fills a matrix by columns, and its columns are the true classes.
    costs = cost_matrix(table.schema, settings.costs).ravel().tolist() if settings.costs else []
    flags = {name: str(getattr(settings, name)).upper() for name in ("subsets", "winnow", "rules")}
    least = settings.min_samples_leaf or 2
    return _FIT.format(costs=f"c({str(costs)[1:-1]})", trials=settings.trials, least=least, **flags)


def _record(printed):
    predictions, *lines = printed.splitlines()
    entries = [{key: value.replace('"', "") for key, value in _FIELD.findall(line)} for line in lines]
    record = {"predictions": "".join(chr(ord("a") + int(word)) for word in predictions.split())}
    if default := next((entry["default"] for entry in entries if "default" in entry), None):
        rules = [
            [int(entry["class"][1:]), float(entry["cover"]), float(entry["ok"]), int(entry["conds"])]
            for entry in entries
            if "conds" in entry
        ]
        return record | {"rules": sorted(rules), "default": int(default[1:])}
    nodes, trees = [entry for entry in reversed(entries) if "type" in entry], []
    while nodes:
        trees.append(_outline(nodes))
    return record | {"trees": trees}


def _outline(nodes):
    node = nodes.pop()
    weight = round(sum(map(float, node.get("freq", "0").split(","))), 3)
    if node["type"] == "0":
        return [None, None, weight, int(node["class"][1:]), []]
    children = [_outline(nodes) for _ in range(int(node["forks"]))]
    filled = [child for child in children if child[2]]
    if len(filled) == 1 and not filled[0][4]:
        return filled[0]  # under costs, C5.0 can leave a test whose leaves have all merged
    threshold = float(str(np.float32(node["cut"]))) if "cut" in node else None
    return [int(node["att"][1:]), threshold, weight, None, filled]


def table_named(slug):
    source = load_builtin(slug.removesuffix("-800"))
    if slug != EVEN_WEIGHTS:
        return encode(source.X, source.y)
    keeps = source.y.groupby(source.y).cumcount() < np.where(source.y == "good", 600, 200)
    return encode(source.X[keeps], source.y[keeps])


def record(slug):
    table = table_named(slug)
    if not table.schema.is_regression:
        runs = {
            name: each for name, each in runs_for(table.schema).items() if each.costs or slug != EVEN_WEIGHTS
        }
        found = zip(runs, run_c50([(table, runs.values())]), strict=True)
        lines = [f'"{name}":{json.dumps(each, separators=(",", ":"))}' for name, each in found]
        (C50_RECORDINGS / f"{slug}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    for name in [*TABLES.split(), EVEN_WEIGHTS]:
        record(name)
