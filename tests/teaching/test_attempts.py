"""An attempt that is written down for the browser to keep comes back the same."""

from random import Random

import pytest

from treetutor.teaching.exercises.attempts import (
    Attempt,
    QuestionProgress,
    QuestionResult,
    decode_attempt,
    encode_attempt,
)


@pytest.mark.parametrize("seed", range(20))
def test_an_attempt_is_read_back_as_it_was(seed):
    rng = Random(seed)
    results = [*rng.choices(list(QuestionResult), k=rng.randrange(6)), rng.choice([*QuestionResult, None])]
    progress_by_question = [
        QuestionProgress(n_wrong=rng.randrange(9), n_hints=rng.randrange(4), result=one) for one in results
    ]
    assert decode_attempt(encode_attempt(Attempt("gain-ratio", progress_by_question))) == Attempt(
        "gain-ratio", progress_by_question
    )


@pytest.mark.parametrize("text", ["", "gain", "gain A0", "gain X00", "gain -00 A00", "gain A00 "])
def test_other_text_is_passed_over(text):
    assert decode_attempt(text) is None
