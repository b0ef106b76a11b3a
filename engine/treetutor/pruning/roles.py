"""Which rows train, which validate and which test, and the folds of cross-validation."""

import unicodedata
from collections.abc import Iterable
from dataclasses import replace
from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Integers
from treetutor.growing.weights import Copies
from treetutor.text.messages import quoted, tr

FEWEST_TRAINING_ROWS = 2


class Role(IntEnum):
    TRAINING = 0
    VALIDATION = 1
    TEST = 2


class TooFewRowsError(ValueError):
    pass


_LABELS = {
    Role.TRAINING: "train training trn tr learn learning fit 훈련 학습 训练 訓練 学习 學習 学習 トレーニング",
    Role.VALIDATION: "validation validate validating valid val dev development tune tuning prune pruning"
    " 검증 验证 驗證 検証 バリデーション",
    Role.TEST: "test testing tst te holdout heldout 테스트 시험 평가 测试 測試 テスト 評価 試験",
}
_ROLE_OF_LABEL = {label: role for role, labels in _LABELS.items() for label in labels.split()}
_ENDINGS = ("set", "data", "데이터", "세트", "셋", "용", "データ", "セット", "数据", "資料", "集", "用")


def roles_from_labels(labels: Iterable[object]) -> Integers:
    """Each row's role, from a column that says train, validation or test in any usual way."""
    written = [str(label) for label in labels]
    role_of = {label: _role_named(label) for label in dict.fromkeys(written)}
    roles = np.array([role_of[label] for label in written], np.int8)
    if not (roles == Role.TRAINING).any():
        raise ValueError(tr("No row is marked train, so there is nothing to learn from."))
    return roles


def _role_named(label: str) -> Role:
    word = "".join(filter(str.isalpha, unicodedata.normalize("NFKC", label).casefold()))
    for ending in _ENDINGS:
        word = word.removesuffix(ending)
    if word not in _ROLE_OF_LABEL:
        found = (
            tr("an empty cell")
            if word in ("", "nan", "none", "na") and not label.isdigit()
            else quoted(label)
        )
        raise ValueError(
            tr("Each row must be marked train, validation or test, but one has {found}.", found=found)
        )
    return _ROLE_OF_LABEL[word]


def split_rows(table: EncodedTable, validation: float = 0.2, test: float = 0.2, seed: int = 0) -> Integers:
    """Each row's role, drawn by the seed with every class in proportion. The sizes are shares of the rows.

    The test rows are drawn first, so they stay the same while the validation share changes.
    """
    if not (validation >= 0 and test >= 0 and validation + test < 1):
        raise ValueError(
            tr("The validation and test shares cannot be negative, and must add up to less than 1.")
        )
    n_rows = int(np.count_nonzero(table.weights))
    roles = np.full(table.n_rows, Role.TRAINING, np.int8)
    sizes = {Role.TEST: _size(test, n_rows), Role.VALIDATION: _size(validation, n_rows)}
    _require_rows(n_rows, sum(sizes.values()))
    for role, size in sizes.items():
        rows = np.flatnonzero(table.weights * (roles == Role.TRAINING))
        roles[_draw(table, rows, size, seed)] = role
    return roles


def with_validation_rows(table: EncodedTable, roles: Integers, share: float, seed: int) -> Integers:
    """The roles from `hold_out_validation_rows`, with each row kept whole."""
    return hold_out_validation_rows(replace(table, repeats=None), roles, share, seed)[1]


def hold_out_validation_rows(
    table: EncodedTable, roles: Integers, share: float, seed: int
) -> tuple[EncodedTable, Integers]:
    """Make a share of the training rows validation rows, unless there are some already.

    The table gains a row for each repeated row whose copies go both ways.
    """
    if table.weights[roles == Role.VALIDATION].any():
        return table, roles
    copies = Copies(table, roles == Role.TRAINING)
    size = _size(share, len(copies.rows))
    _require_rows(len(copies.rows), size)
    table, held_out = copies.set_apart(_draw(table, copies.rows, size, seed))
    roles = np.pad(roles, (0, table.n_rows - len(roles)))
    roles[held_out] = Role.VALIDATION
    return table, roles


def checked_roles(table: EncodedTable, roles: ArrayLike | None) -> Integers:
    if roles is None:
        return np.full(table.n_rows, Role.TRAINING, np.int8)
    given = np.asarray(roles)
    if given.shape != (table.n_rows,):
        raise ValueError(f"Expected one role for each of the {table.n_rows} rows, but got {given.size}.")
    if given.dtype.kind in "OU":
        given = roles_from_labels(given)
    if given.dtype.kind == "b" or not np.isin(given, list(Role)).all():
        raise ValueError("A row's role must be 0 (training), 1 (validation) or 2 (test).")
    if not table.weights[given == Role.TRAINING].any():
        raise ValueError(tr("There are no training rows, so there is nothing to learn from."))
    return given.astype(np.int8)


def assign_folds(table: EncodedTable, folds: int, seed: int) -> Integers:
    """Each row's fold, or -1 for a row of weight 0. With fewer rows than folds, each row is a fold."""
    fold_numbers = np.full(table.n_rows, -1)
    for number, rows in enumerate(rows_of_folds(table, np.flatnonzero(table.weights), folds, seed)):
        fold_numbers[rows] = number
    return fold_numbers


def rows_of_folds(table: EncodedTable, rows: Integers, folds: int, seed: int) -> list[Integers]:
    """These rows, dealt into folds with every class in proportion."""
    if len(rows) < 2:
        raise TooFewRowsError(tr("Cross-validation needs at least 2 training rows."))
    shuffled = _shuffled_by_class(table, rows, seed)
    return [shuffled[number::folds] for number in range(min(folds, len(rows)))]


def _size(share: float, n_rows: int) -> int:
    return max(1, round(share * n_rows)) if share else 0


def _require_rows(n_rows: int, n_held_out: int) -> None:
    if n_held_out and n_rows - n_held_out < FEWEST_TRAINING_ROWS:
        raise TooFewRowsError(
            tr(
                "This table is too small to split: using {part} of its {total} rows for validation or "
                "testing would leave fewer than {minimum} training rows.",
                part=n_held_out,
                total=n_rows,
                minimum=FEWEST_TRAINING_ROWS,
            )
        )


def _draw(table: EncodedTable, rows: Integers, size: int, seed: int) -> Integers:
    """Evenly spaced rows of a list that is grouped by class, so each class gives its share."""
    rows = _shuffled_by_class(table, rows, seed)
    return rows[(2 * np.arange(size) + 1) * len(rows) // max(2 * size, 1)]


def _shuffled_by_class(table: EncodedTable, rows: Integers, seed: int) -> Integers:
    rows = np.random.default_rng(seed).permutation(rows)
    return rows if table.schema.is_regression else rows[np.argsort(table.targets[rows], kind="stable")]
