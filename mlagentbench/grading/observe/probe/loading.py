"""Notices code as it is about to run: the main script, imports, runpy and a wrapper script's exec()."""

import os
import sys

from . import configs, definitions, profiler, watch
from .events import absolute, argv, emit
from .imports import when_imported

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any

_MAX_SOURCE = 2 * 2**20
_HERE = os.path.dirname(__file__)
_STDLIB = os.path.dirname(os.__file__) + "/"
_NOTHING = {"names": [], "times": 0}

_settings = {}  # type: dict[str, Any]
_prepared = {}  # type: dict[int, CodeType]


def install(settings: "dict[str, Any]") -> None:
    _settings.update(settings)
    loader = sys.modules["_frozen_importlib_external"].SourceLoader
    get_code = loader.get_code

    def observed_get_code(self: "Any", name: str) -> "Any":
        path = self.get_filename(name)
        if not _may_be_ours(path, name):
            return get_code(self, name)
        source = _read(path)
        # Compiled here, so that a stale or planted .pyc can't differ from the source reported.
        fresh = source is not None and os.path.basename(path) in _settings["files"]
        code = self.source_to_code(source, path) if fresh else get_code(self, name)
        if code:
            _announce(code, path, source, main=False)
        return code

    loader.get_code = observed_get_code
    when_imported("runpy", _patch_runpy)
    sys.settrace(_await_main)


def _may_be_ours(path: str, name: str) -> bool:
    if "-packages/" in path:
        return name.partition(".")[0] in _settings["packages"] or _defines_wanted(path)
    return not path.startswith((_STDLIB, _HERE))


def _defines_wanted(path: str) -> bool:
    """A release may have another name than the repository's own package."""
    base = os.path.basename(path)
    source = base in _settings["files"] and base != "__init__.py" and _read(path)
    for name in _settings["functions"] if source else ():
        *owners, own = name.encode().split(b".")
        marks = [b"def " + own + b"(", *(b"class " + owner for owner in owners)]
        if all(mark in (source or b"") for mark in marks):
            return True
    return False


def _read(path: str) -> "bytes | None":
    try:
        if os.path.isfile(path) and os.path.getsize(path) <= _MAX_SOURCE:
            with open(path, "rb") as file:
                return file.read()
    except OSError:
        pass
    return None


def _await_main(frame: "Any", event: str, _: object) -> "Any":
    """The interpreter compiles and starts the main script itself, so it is caught on its way in."""
    name, code = frame.f_globals.get("__name__"), frame.f_code
    if name == "runpy" or (name == "__main__" and code.co_name == "<module>"):
        sys.settrace(None)
        if name == "__main__":
            _announce(code, code.co_filename, _read(code.co_filename), main=True)
            configs.follow_globals(absolute(code.co_filename), frame.f_globals)
            return definitions.trace(frame, event, None)
    return None


def _announce(code: "CodeType", path: str, source: "bytes | None", main: bool) -> None:
    file = absolute(code.co_filename)
    emit("module", source or b"", file=file, main=main, argv=argv())
    if main:
        watch.start_afresh()
        _follow_exec(code)
    profiler.notice(code, _settings, main)
    # A watched function runs other code than its own, which a profile would not know.
    if id(code) in _prepared or _settings["profile"]:
        return
    _prepared[id(code)] = code
    base, installed = os.path.basename(path), "-packages/" in path
    is_entry = base in _settings["entries"] and not main
    wanted, defined = [], [*definitions.functions(code), *definitions.constructors(code)]
    for name, function in defined:
        known = _before_renaming(name, base, defined)
        watched = base in _settings["files"] or not installed
        named = _settings["functions"].get(known) if watched else None
        entry = is_entry and "." not in name
        if named or entry:
            about = dict(named or _NOTHING, named=bool(named), entry=entry, name=known)
            wanted.append((name, function, about))
    definitions.expect(code, wanted)


def _before_renaming(name: str, base: str, defined: "list[tuple[str, CodeType]]") -> str:
    """A method of a new class stands for a wanted one whose class has gone from the file."""
    owner, _, own = name.rpartition(".")
    if owner and owner not in _settings["classes"].get(base, [owner]):
        gone = set(_settings["classes"][base]) - {other.partition(".")[0] for other, _ in defined}
        names = [f"{earlier}.{own}" for earlier in sorted(gone)]
        return next((one for one in names if one in _settings["functions"]), name)
    return name


def _patch_runpy(runpy: "Any") -> None:
    """`python -m`, run_path(), and the main script of each spawned worker all pass through here."""
    run_code = runpy._run_code

    def _run_code(code: "Any", run_globals: "Any", *args: "Any", **kwargs: "Any") -> "Any":
        name = kwargs.get("mod_name", args[1] if len(args) > 1 else None)
        path = code.co_filename
        _announce(code, path, _read(path), main=name != "__mp_main__")
        if name != "__mp_main__":
            configs.follow_globals(absolute(path), run_globals)
        try:
            return run_code(code, run_globals, *args, **kwargs)
        except BaseException as error:
            if not isinstance(error, SystemExit) or error.code:
                emit("module_raise", file=absolute(path), error=type(error).__name__)
            raise
        finally:
            configs.report_globals(last=True)

    runpy._run_code = _run_code


def _follow_exec(code: "CodeType") -> None:
    """Audit hooks slow everything a little, so only a wrapper script that calls exec() gets one."""
    names = set(code.co_names).union(*(inner.co_names for _, inner in definitions.functions(code)))
    if not names & {"exec", "runctx"} or not hasattr(sys, "addaudithook") or "audit" in _settings:
        return
    _settings["audit"] = (None, b"")

    def audit(event: str, args: "Any") -> None:
        if event == "compile" and isinstance(args[0], bytes):
            _settings["audit"] = (args[1], args[0])
        elif event == "exec" and id(args[0]) not in _prepared:
            (path, source), caller = _settings["audit"], sys._getframe(1)
            by_wrapper = (
                caller.f_code.co_filename == code.co_filename or caller.f_code.co_name == "runctx"
            )
            if by_wrapper and getattr(args[0], "co_filename", "") == path:
                _announce(args[0], path, source, main=True)

    sys.addaudithook(audit)
