"""The example in docs/ensembles.md runs as it is printed."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_example_runs_and_its_assertions_hold(monkeypatch):
    monkeypatch.chdir(ROOT)
    manual = (ROOT / "docs" / "ensembles.md").read_text(encoding="utf-8")
    (example,) = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    assert "assert " in example
    exec(example, {})
