import tracemalloc

import pytest

from evo.board.rules import Rule
from evo.board.shapes import shape_table
from evo.network.folding import fold
from evo.network.windows import MAX_ROWS, windows_of
from evo.system.files import MEGABYTE
from tests.learning.slow_network import random_network


def test_there_is_room_for_every_rules_rows_and_no_more():
    assert max(len(windows_of(rule).parts) for rule in Rule) == MAX_ROWS


@pytest.mark.parametrize("rule", Rule)
def test_getting_ready_for_a_rule_takes_little_memory(rule):
    """The heap keeps what this borrows, and pbrain-evo must stay within its manager's limit."""
    network = random_network(0)
    shape_table(rule)
    windows_of.cache_clear()
    fold.cache_clear()
    tracemalloc.start()
    try:
        fold(network, rule)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 12 * MEGABYTE
