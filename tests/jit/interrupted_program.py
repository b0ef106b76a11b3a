"""Presses Ctrl-C at random moments of long work, and prints what each press came to."""

import random
import signal
import threading

import numpy as np

import treetutor as tt

rng = np.random.default_rng(0)
X = rng.normal(size=(30_000, 10))
y = X[:, 0] + rng.normal(size=len(X)) > 0
chain = np.arange(500_000)
forest = tt.RandomForestClassifier(n_estimators=10).fit(X, y)
expected = forest.predict_proba(X)

WORK = {
    "forest": lambda: tt.RandomForestClassifier(n_estimators=100_000).fit(X, y),
    "threads": lambda: tt.ExtraTreesClassifier(n_estimators=100_000, n_jobs=2).fit(X, y),
    "gradient": lambda: tt.GradientBoostingClassifier(n_estimators=100_000).fit(X, y),
    "adaboost": lambda: tt.AdaBoostClassifier().fit(X, y),
    "pruned": lambda: tt.C45Classifier().fit(X, y),
    "predict": lambda: forest.predict(X),
    # One kernel call that would last for many minutes.
    "chain": lambda: tt.CARTClassifier().fit(chain[:, None], chain % 2),
}

signal.signal(signal.SIGINT, signal.default_int_handler)
random.seed(0)
for name in 3 * list(WORK):
    press = threading.Timer(random.uniform(0.05, 0.4), signal.raise_signal, [signal.SIGINT])
    try:
        press.start()
        while True:
            WORK[name]()
    except KeyboardInterrupt:
        press.join()
        print(name, "interrupted, with threads:", threading.active_count())
print("usable:", np.array_equal(forest.fit(X, y).predict_proba(X), expected))
