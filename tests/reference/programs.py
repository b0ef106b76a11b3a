"""Running Weka's J48 and R's rpart on a table. Needs Debian's weka and r-cran-rpart.

A tree is outlined as its nodes, each before its children: [attribute, threshold, weight, prediction].
Attributes and classes are numbers. `python tests/reference/programs.py` records the built-in tables again.
"""

import json
import re
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from treetutor.data.encoded import encode
from treetutor_app.state.catalogue import load_builtin

RECORDINGS = Path(__file__).with_name("recorded")
WEKA = ["java", "-cp", "/usr/share/java/weka.jar", "weka.classifiers.trees.J48"]
J48_RUNS = {"j48": [], "j48_unpruned": ["-U"], "j48_no_raising": ["-S"], "j48_confidence_5": ["-C", "0.05"]}
RPART_RUNS = {"rpart": (0.01, 20, 7), "rpart_deep": (0.001, 6, 2)}
TABLES = "playtennis weather-numeric contact-lenses iris wine penguins titanic votes german-credit diabetes"

_BRANCH = re.compile(r"[| ]*a(\d+) (<=|>|=) ([^:\s]+)")
_LEAF = re.compile(r": v(\d+) \(([\d.]+)")
_RPART = """
library(rpart)
data <- read.csv("{file}", na.strings = "?")
counts <- c({counts})
for (i in which(counts > 0)) data[[i]] <- factor(data[[i]], paste0("v", seq_len(counts[i]) - 1))
known <- rowSums(!is.na(data[-ncol(data)])) > 0
folds <- ((seq_len(nrow(data)) - 1) %% 10 + 1)[known]
fit <- rpart(y ~ ., data[known, ], cp = {cp}, minsplit = {split}, minbucket = {leaf}, maxcompete = 0,
             xval = match(folds, unique(folds)))
line <- function(...) cat(sprintf("%.17g", c(...)), "\n")
index <- function(name) as.numeric(sub("a", "", name))
at <- 1
for (i in seq_len(nrow(fit$frame))) {{
  node <- fit$frame[i, ]
  if (node$var == "<leaf>") {{ line(0, node$n, node$yval - is.factor(data$y)); next }}
  for (j in at + 0:node$nsurrogate) {{
    test <- fit$splits[j, ]
    line(if (j == at) 1 else 2, index(rownames(fit$splits)[j]),
         if (abs(test["ncat"]) == 1) test["index"] else NaN, test["improve"])
  }}
  at <- at + node$nsurrogate + 1
}}
for (i in seq_len(nrow(fit$cptable))) line(3, fit$cptable[i, ])
"""


def write_rows(table):
    counts = [*(len(attribute.levels) for attribute in table.schema.attributes), len(table.schema.classes)]
    columns = [
        ["?" if np.isnan(value) else f"v{int(value)}" if count else repr(value) for value in column.tolist()]
        for count, column in zip(counts, [*table.values, table.targets], strict=True)
    ]
    names = [*(f"a{index}" for index in range(len(table.values))), "y"]
    return names, counts, [",".join(row) for row in zip(*columns, strict=True)]


def write_arff(table, file):
    names, counts, rows = write_rows(table)
    kinds = ["{" + ",".join(f"v{k}" for k in range(count)) + "}" if count else "numeric" for count in counts]
    header = [f"@attribute {name} {kind}" for name, kind in zip(names, kinds, strict=True)]
    file.write_text("\n".join(["@relation table", *header, "@data", *rows]))


def run(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def run_j48(table, options):
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "table.arff")
        write_arff(table, file)
        printed = run(*WEKA, "-t", file, "-no-cv", *options)
    nodes = []
    for line in printed.split("Number of Leaves")[0].splitlines():
        branch, leaf = _BRANCH.match(line), _LEAF.search(line)
        if branch and (branch[2] == "<=" or branch[3] == "v0"):
            nodes.append([int(branch[1]), float(branch[3]) if branch[2] == "<=" else None, None, None])
        if leaf:
            nodes.append([None, None, float(leaf[2]), int(leaf[1])])
    return {"nodes": nodes}


def run_rpart(table, cp, split, leaf):
    """Row i is in fold i mod 10. `surrogates` has [attribute, threshold, agreement] lists, split by split."""
    names, counts, rows = write_rows(table)
    with tempfile.TemporaryDirectory() as folder:
        file, script = Path(folder, "table.csv"), Path(folder, "fit.R")
        file.write_text("\n".join([",".join(names), *rows, ""]))
        script.write_text(_RPART.format(file=file, counts=str(counts)[1:-1], cp=cp, split=split, leaf=leaf))
        printed = run("Rscript", script)
    nodes, surrogates, cp_table = [], [], []
    for line in printed.splitlines():
        kind, *numbers = (None if word == "NaN" else float(f"{float(word):.10g}") for word in line.split())
        if kind == 0:
            nodes.append([None, None, *numbers])
        elif kind == 1:
            nodes.append([int(numbers[0]), numbers[1], None, None])
            surrogates.append([])
        elif kind == 2:
            surrogates[-1].append([int(numbers[0]), *numbers[1:]])
        else:
            cp_table.append(numbers)
    return {"nodes": nodes, "cp_table": cp_table} | (
        {"surrogates": surrogates} if table.has_missing_values else {}
    )


def record(slug):
    source = load_builtin(slug)
    table = encode(source.X, source.y)
    runs = {name: run_rpart(table, *options) for name, options in RPART_RUNS.items()}
    if not table.schema.is_regression:
        runs |= {name: run_j48(table, options) for name, options in J48_RUNS.items()}
    lines = [f'"{name}":{json.dumps(found, separators=(",", ":"))}' for name, found in runs.items()]
    (RECORDINGS / f"{slug}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    for name in TABLES.split():
        record(name)
