import pickle
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from treetutor.jit.cancelling import at_checkpoints
from treetutor.properties import cached_property

PATIENCE = 60


@dataclass(frozen=True, eq=False)
class Model:
    score: object

    @cached_property
    def errors(self):
        return self.score()


def test_a_slow_property_is_computed_once_and_holds_up_no_other_object():
    computed, has_begun, go_on = [], threading.Event(), threading.Event()

    def slowly():
        computed.append("large")
        has_begun.set()
        assert go_on.wait(PATIENCE)
        return object()

    large = Model(slowly)
    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(lambda: large.errors)
        assert has_begun.wait(PATIENCE)
        assert Model(list).errors == []
        # The first thread goes on only when this one, which waits for it, passes a checkpoint.
        with at_checkpoints(go_on.set):
            assert large.errors is first.result()
    assert computed == ["large"]


def test_an_object_is_pickled_with_its_value():
    model = Model(list)
    model.errors.append(1)
    assert pickle.loads(pickle.dumps(model)).errors == [1]
