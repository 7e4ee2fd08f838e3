import threading

import pytest

from mlagentbench.host import progress


@pytest.mark.parametrize("speaks", [False, True])
def test_slow_work_says_what_it_is_unless_it_has_spoken(monkeypatch, capsys, speaks):
    timers = []
    monkeypatch.setattr(threading.Timer, "start", lambda timer: timers.extend([timer]))
    with progress.if_slow("Planning"):
        if speaks:
            progress.console.print("Begun")
        timers[0].function()
    assert capsys.readouterr().err == ("Begun\n" if speaks else "Planning...\n")
