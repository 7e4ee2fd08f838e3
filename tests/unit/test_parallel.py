import signal
import threading
import time

import pytest

from mlagentbench.host.parallel import map_in_parallel


def test_a_ctrl_c_that_does_not_wake_the_main_thread_still_cancels_the_work():
    cancelled, endings = threading.Event(), []

    def work(_):
        time.sleep(0.1)
        signal.pthread_kill(threading.get_ident(), signal.SIGINT)
        endings.append("cancelled" if cancelled.wait(30) else "ran to its end")

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            map_in_parallel(work, [1], 1, cancelled.set, lambda *_: None)
    finally:
        signal.signal(signal.SIGINT, before)
    assert endings == ["cancelled"]
