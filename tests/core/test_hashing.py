import tracemalloc

import numpy as np

from clustagree_core._support.hashing import fingerprint


def test_a_table_stored_by_column_is_hashed_whole_without_a_copy():
    by_row = np.random.default_rng(0).random((5000, 1000))
    by_column = np.asfortranarray(by_row)
    tracemalloc.start()
    key = fingerprint(by_column)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < by_row.nbytes / 2
    assert key == fingerprint(by_row)
    by_column[-1, -1] += 1
    assert key != fingerprint(by_column)
