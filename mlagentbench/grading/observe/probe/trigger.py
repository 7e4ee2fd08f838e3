"""Appended to `encodings/aliases.py`, which every Python imports from its own standard library.

No variable, venv or flag moves that file. It runs too early to do real work. So the probe is loaded
just before `site`, when none of the script's code has run, and starts when `site` looks for
`sitecustomize`. Both searches then go on as usual.
"""


class _ProbeTrigger:
    @classmethod
    def find_spec(cls, name: str, path: object = None, target: object = None) -> None:
        import sys

        if name == "site" and not hasattr(cls, "start"):
            # Neither PYTHONPATH nor a planted .pyc may stand in for the probe.
            library, own = sys.modules["encodings"].__path__[0].rpartition("/")[0], vars(sys)
            kept = {key: own.get(key) for key in ("path", "dont_write_bytecode", "pycache_prefix")}
            first = [library, library + "/lib-dynload"]
            own.update(path=first + sys.path, dont_write_bytecode=True, pycache_prefix=None)
            try:
                setattr(cls, "start", __import__("_mlagentbench_probe.start").start.greet())  # noqa: B010
            finally:
                own.update(kept)
        elif name == "sitecustomize":
            # A new list, because the import system is going through the old one.
            sys.meta_path = [finder for finder in sys.meta_path if finder is not cls]
            if hasattr(cls, "start"):
                start = cls.start
                del cls.start
                start()

    @classmethod
    def find_module(cls, name: str, path: object = None) -> None:
        return None


__import__("sys").meta_path.insert(0, _ProbeTrigger)
