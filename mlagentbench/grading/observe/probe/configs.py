"""Reports the settings of programs that keep them somewhere other than in a parser's namespace."""

import sys

from . import flatten, parsers
from .describe import describe, fields
from .events import emit
from .imports import when_imported

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

_MAX_REPORTS = 8
_script = {}  # type: dict[str, Any]
"""The main script's `file` and `globals`, what was last `reported` of them, and how many `times`."""


def install() -> None:
    when_imported("hydra.core.utils", _patch_hydra)
    when_imported("omegaconf", _patch_omegaconf)
    when_imported("fire.core", _patch_fire)
    when_imported("transformers.hf_argparser", _patch_transformers)
    when_imported("jsonargparse", _patch_jsonargparse)
    when_imported("tyro", _patch_tyro)


def follow_globals(file: str, namespace: "dict[str, Any]") -> None:
    report_globals(last=True)
    if "-packages/" not in file and not file.startswith("<"):
        _script.update(file=file, globals=namespace, reported=None, times=0)


def report_globals(last: bool = False) -> None:
    """The script's own are reported when its work starts, and when it ends."""
    if _script and (last or _script["times"] < _MAX_REPORTS):
        plain = {k: v for k, v in list(_script["globals"].items()) if k[:1] != "_" and _is_plain(v)}
        values = {name: describe(value) for name, value in plain.items()}
        if values and values != _script["reported"]:
            emit("globals", file=_script["file"], values=values, given=flatten.given(plain, {}))
        _script.update(reported=values, times=_script["times"] + 1)
    if last:
        _script.clear()


def _is_plain(value: "Any") -> bool:
    items = value if type(value) in (list, tuple) and len(value) <= 16 else [value]
    return all(type(item) in (type(None), bool, int, float, str) for item in items)


def _dotted(value: "Any", prefix: str = "") -> "dict[str, Any]":
    """Nested mappings, namespaces and dataclasses, as one mapping with names such as `optim.lr`."""
    record = hasattr(type(value), "__dataclass_fields__") or "Namespace" in type(value).__name__
    if not (isinstance(value, dict) or record or not prefix) or prefix.count(".") > 6:
        return {prefix[:-1]: value}
    found = {}
    for key, item in (value if isinstance(value, dict) else fields(value)).items():
        found.update(_dotted(item, f"{prefix}{key}."))
    return found


def _after(owner: "Any", name: str, read: "Callable[[Any], dict[str, Any]]") -> None:
    """Report what `read` finds in the result, when the program itself makes the call."""
    original = getattr(owner, name)

    def call(*args: "Any", **kwargs: "Any") -> "Any":
        result = original(*args, **kwargs)
        caller = str(sys._getframe(1).f_globals.get("__name__"))
        if caller.partition(".")[0] not in ("hydra", "omegaconf"):
            parsers.report_settings(lambda: read(result))
        return result

    call.__dict__.update(__wrapped__=original)
    call.__name__, call.__doc__ = name, original.__doc__
    static = isinstance(vars(owner).get(name), staticmethod)
    setattr(owner, name, staticmethod(call) if static else call)


def _from_omegaconf(config: "Any") -> "dict[str, Any]":
    omegaconf = sys.modules["omegaconf"].OmegaConf
    try:
        # On a copy, because resolving fills caches.
        copy = sys.modules["copy"].deepcopy(config)
        return _dotted(omegaconf.to_container(copy, resolve=True))
    except Exception:
        return _dotted(omegaconf.to_container(config))


def _patch_omegaconf(module: "Any") -> None:
    for name in ("merge", "from_cli"):
        _after(module.OmegaConf, name, _from_omegaconf)


def _patch_hydra(module: "Any") -> None:
    run_job = module.run_job

    def observed(*args: "Any", **kwargs: "Any") -> "Any":
        task = kwargs.get("task_function")

        def run(config: "Any") -> "Any":
            parsers.report_settings(lambda: _from_omegaconf(config))
            return task(config)  # type: ignore[misc]

        return run_job(*args, **(dict(kwargs, task_function=run) if task else kwargs))

    module.run_job = observed


def _report_call(function: "Any", args: "Any", kwargs: "Any") -> None:
    def read() -> "dict[str, Any]":
        bound = sys.modules["inspect"].signature(function).bind(*args, **kwargs)
        bound.apply_defaults()
        values = dict(bound.arguments)
        values.update(values.pop("kwargs", {}))
        return _dotted(values)

    parsers.report_settings(read, flatten.defaults_of(function))


def _patch_fire(module: "Any") -> None:
    make_parser = module._MakeParseFn

    def observed(function: "Any", *more: "Any") -> "Any":
        parse = make_parser(function, *more)

        def observed_parse(words: "Any") -> "Any":
            result = parse(words)
            _report_call(function, *result[0])
            return result

        return observed_parse

    module._MakeParseFn = observed


def _patch_transformers(module: "Any") -> None:
    """Its command line goes through argparse. Its JSON and YAML files come this way."""
    _after(
        module.HfArgumentParser,
        "parse_dict",
        lambda records: {k: v for record in records for k, v in fields(record).items()},
    )


def _patch_jsonargparse(module: "Any") -> None:
    _after(module.ArgumentParser, "parse_args", _dotted)


def _patch_tyro(module: "Any") -> None:
    _after(module, "cli", _dotted)
    cli = module.cli

    def observed(target: "Any", *args: "Any", **kwargs: "Any") -> "Any":
        if type(target) is not type(observed):
            return cli(target, *args, **kwargs)

        def run(*given: "Any", **named: "Any") -> "Any":
            _report_call(target, given, named)
            return target(*given, **named)

        return cli.__wrapped__(sys.modules["functools"].wraps(target)(run), *args, **kwargs)

    module.cli = observed
