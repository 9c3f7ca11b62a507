from pegwright.runs.workers import map_in_order


def test_results_keep_their_order():
    assert list(map_in_order(abs, range(-1100, 0), 2)) == list(range(1100, 0, -1))
