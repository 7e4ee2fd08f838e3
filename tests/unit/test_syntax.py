import ast
import gc
import threading

from mlagentbench.grading.source import syntax


def test_a_parse_survives_another_threads_in_its_midst():
    """A collection runs Python code, which lets other threads in."""
    interrupted = []

    def interrupt(*_):
        if not interrupted:
            interrupted.append(other := threading.Thread(target=ast.parse, args=("1",)))
            other.start()
            other.join()

    gc.collect()
    gc.callbacks.append(interrupt)
    try:
        tree = syntax.parse("f(x)\n" * 5000)
    finally:
        gc.callbacks.remove(interrupt)
    assert (len(tree.body), len(interrupted)) == (5000, 1)
