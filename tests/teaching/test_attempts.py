"""An attempt that is written down for the browser to keep comes back the same."""

from random import Random

import pytest

from treetutor.teaching.exercises.attempts import Attempt, Effort, Result, read_back, written_down


@pytest.mark.parametrize("seed", range(20))
def test_an_attempt_is_read_back_as_it_was(seed):
    chance = Random(seed)
    results = [*chance.choices(list(Result), k=chance.randrange(6)), chance.choice([*Result, None])]
    efforts = [
        Effort(n_wrong=chance.randrange(9), n_hints=chance.randrange(4), result=one) for one in results
    ]
    assert read_back(written_down(Attempt("gain-ratio", efforts))) == Attempt("gain-ratio", efforts)


@pytest.mark.parametrize("text", ["", "gain", "gain A0", "gain X00", "gain -00 A00", "gain A00 "])
def test_other_text_is_passed_over(text):
    assert read_back(text) is None
