"""Time read_table against pandas.read_csv on 50 MB files.

Usage: python benchmarks/reading.py [MEGABYTES]
"""

import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from _timing import best_time

from treetutor.data.reader import read_table

BLOCK_ROWS = 50_000
REPEATS = 3


def numeric(random: np.random.Generator, decimals: int) -> pd.DataFrame:
    frame = pd.DataFrame(random.normal(50, 20, (BLOCK_ROWS, 20)).round(decimals)).add_prefix("x")
    return frame.assign(label=random.integers(0, 2, BLOCK_ROWS))


def mixed(random: np.random.Generator) -> pd.DataFrame:
    def words(*labels: str) -> Any:
        return random.choice(labels, BLOCK_ROWS)

    return pd.DataFrame(
        {
            "지역": words("서울", "부산", "대구", "인천", "광주", "대전"),
            "직업": words("회사원", "자영업", "학생", "전업 주부"),
            "요금제": words("basic", "family", "premium"),
            "가입일": np.datetime64("2020-01-01") + random.integers(0, 1500, BLOCK_ROWS),
            "나이": random.integers(18, 90, BLOCK_ROWS),
            "소득": random.integers(1_000_000, 90_000_000, BLOCK_ROWS),
            "점수": np.where(random.random(BLOCK_ROWS) < 0.05, np.nan, random.random(BLOCK_ROWS).round(5)),
            "비율": random.normal(0, 1, BLOCK_ROWS).round(4),
            "결과": words("유지", "해지"),
        }
    )


def cases() -> Iterator[tuple[str, pd.DataFrame, dict[str, Any]]]:
    random = np.random.default_rng(0)
    yield "numbers, 2 decimals", numeric(random, 2), {}
    yield "numbers, full precision", numeric(random, 17), {}
    yield "numbers, decimal commas", numeric(random, 4), {"sep": ";", "decimal": ","}
    yield "mixed, UTF-8", mixed(random), {}
    yield "mixed, cp949", mixed(random), {"encoding": "cp949"}


def write(path: Path, frame: pd.DataFrame, style: dict[str, Any], megabytes: float) -> None:
    frame.to_csv(path, index=False, na_rep="NA", lineterminator="\r\n", **style)
    header, _, rows = path.read_bytes().partition(b"\n")
    path.write_bytes(header + b"\n" + rows * max(1, round(megabytes * 1e6 / len(rows))))


def main() -> None:
    megabytes = float(sys.argv[1]) if len(sys.argv) > 1 else 50
    print(f"{'file':26}{'MB':>5}{'pandas':>9}{'ours':>9}{'ratio':>7}")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for title, frame, style in cases():
            write(path, frame, style, megabytes)
            readers = (partial(pd.read_csv, path, **style), partial(read_table, path))
            theirs, ours = np.min([[best_time(read, 1) for read in readers] for _ in range(REPEATS)], axis=0)
            print(f"{title:26}{path.stat().st_size / 1e6:5.0f}{theirs:8.2f}s{ours:8.2f}s{ours / theirs:7.1f}")


if __name__ == "__main__":
    main()
