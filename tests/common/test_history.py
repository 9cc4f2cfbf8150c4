from diceshell.common.history import History


def test_histories_that_grow_from_one_do_not_disturb_each_other():
    trunk = History().plus(1).plus(2)
    left = trunk.plus(3)
    right = trunk.plus(4).plus(5)
    assert [list(each) for each in (trunk, left, right)] == [[1, 2], [1, 2, 3], [1, 2, 4, 5]]
    assert (trunk[-1], trunk[-5:], trunk.plus(3)) == (2, [1, 2], left)
    assert left != trunk.plus(4)
