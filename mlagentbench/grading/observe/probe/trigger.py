"""Appended to `encodings/aliases.py`, which every Python imports from its own standard library.

No variable, venv or flag moves that file. It runs too early to do real work, so this waits for
`site` to look for `sitecustomize`, and then lets that search go on as usual.
"""


class _ProbeTrigger:
    @classmethod
    def find_spec(cls, name: str, path: object = None, target: object = None) -> None:
        if name == "sitecustomize":
            import sys

            # A new list, because the import system is going through the old one.
            sys.meta_path = [finder for finder in sys.meta_path if finder is not cls]
            __import__("_mlagentbench_probe.start").start.start()

    @classmethod
    def find_module(cls, name: str, path: object = None) -> None:
        return None


__import__("sys").meta_path.insert(0, _ProbeTrigger)
