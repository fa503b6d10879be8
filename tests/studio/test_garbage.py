import gc
import weakref

import pytest

from syllaba_cli import garbage
from syllaba_cli.garbage import freeing_garbage


class Tree:
    def __init__(self, children):
        self.children = [[self] for _ in range(children)]


@pytest.fixture(autouse=True)
def _as_in_a_server():
    usual = gc.get_threshold()
    gc.freeze()
    gc.set_threshold(100_000)
    yield
    gc.set_threshold(*usual)
    gc.unfreeze()


@pytest.mark.parametrize("collected_meanwhile", [None, 0, 1, 2])
def test_a_large_call_frees_its_trees_however_old_they_have_grown(collected_meanwhile, monkeypatch):
    monkeypatch.setattr(garbage, "_LONG_SECONDS", 0)

    @freeing_garbage()
    def call():
        tree = Tree(30_000)
        if collected_meanwhile is not None:
            gc.collect(collected_meanwhile)
        return weakref.ref(tree)

    assert call()() is None


def test_what_outlived_one_call_is_freed_in_the_end_though_every_later_call_is_short():
    with freeing_garbage():
        tree = Tree(6_000)
    outliving = weakref.ref(tree)
    del tree
    for _ in range(100):
        with freeing_garbage():
            Tree(6_000)
    assert outliving() is None


def test_a_small_call_looks_for_no_garbage():
    before = gc.get_stats()
    with freeing_garbage():
        Tree(100)
    assert gc.get_stats() == before
