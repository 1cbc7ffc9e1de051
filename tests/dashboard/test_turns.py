from threading import Event, Thread

import pytest

from core.ui.turns import Turns


@pytest.mark.parametrize(
    ("seconds", "order"), [(60, ["first", "second"]), (0.01, ["second", "first"])]
)
def test_work_waits_for_a_short_turn_but_not_for_a_long_one(seconds, order):
    turns, finished, second_done = Turns(seconds), [], Event()

    def second():
        with turns.taken():
            finished.append("second")
        second_done.set()

    with turns.taken():
        (thread := Thread(target=second)).start()
        second_done.wait(0.2 if seconds > 1 else 30)
        finished.append("first")
    thread.join()
    assert finished == order
