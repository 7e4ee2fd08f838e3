"""Reports each option's value after argparse, optparse, click, typer or absl has parsed it.

An option is `[name, value, {spelling: value}]`. A spelling has a value of its own because a switch
such as --no-cuda is true when it is in effect, whatever it stores.
"""

import sys

from . import flatten
from .describe import describe, fields
from .events import absolute, argv, emit, file_of
from .imports import when_imported

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable, Iterator

listeners = []  # type: list[Callable[[], None]]
"""Called after each parse."""
_latest = []  # type: list[tuple[Callable[[], dict[str, Any]], dict[str, Any]]]
"""How to read the options that were parsed last, and a copy of them as they were last reported."""
_defaults = {}  # type: dict[str, Any]
"""Of every option so far, since a parser returns those of its subcommand too."""
_values = {}  # type: dict[str, Any]
"""The options of the parse that is being reported."""
_subcommand_words = []  # type: list[Any]


def install() -> None:
    when_imported("argparse", _patch_argparse)
    when_imported("optparse", lambda m: _observe(m.OptionParser, "parse_args", _from_optparse))
    when_imported(
        "absl.flags._flagvalues", lambda m: _observe(m.FlagValues, "__call__", _from_absl)
    )
    for name in ("click.core", "typer._click.core"):
        when_imported(name, _patch_click)


def report_revisions(last: bool = False) -> None:
    """Many programs merge a configuration file into their options after parsing them."""
    for read, reported in _latest:
        try:
            now = read()
        except Exception:
            continue
        revised = {
            name: value
            for name, value in now.items()
            if reported.get(name, value) is not value
            and describe(reported[name]) != describe(value)
        }
        if revised:
            reported.update(revised)
            values = {name: describe(value) for name, value in revised.items()}
            emit("revised", values=values, given=flatten.given(revised, {}))
    if last:
        del _latest[:]


def report_settings(read: "Callable[[], dict[str, Any]]", defaults: "Any" = None) -> None:
    """Report options that have names and no spellings."""
    try:
        values = _follow(read)
        options = [_option(name, value, ()) for name, value in values.items()]
        given = flatten.given(values, defaults or {})
        emit("options", options=options, given=given, files=_files(None), argv=argv())
    except Exception:
        pass  # Settings of an unknown make; the program's argv will serve.


def _follow(read: "Callable[[], dict[str, Any]]") -> "dict[str, Any]":
    report_revisions()
    values = read()
    _latest[:] = [(read, dict(values))]
    return values


def _note(name: str, value: "Any", default: "Any") -> None:
    _values[name], _defaults[name] = value, default


def _patch_argparse(module: "Any") -> None:
    for method in ("parse_known_args", "parse_known_intermixed_args"):
        if hasattr(module.ArgumentParser, method):
            _observe(module.ArgumentParser, method, _from_argparse)
    # parse_args rejects unknown options after parse_known_args has returned.
    _observe(module.ArgumentParser, "parse_args", None)


def _patch_click(module: "Any") -> None:
    owner = next(base for base in module.Command.__mro__ if "make_context" in vars(base))
    _observe(owner, "make_context", _from_click)


def _observe(owner: "Any", method: str, read: "Callable[[Any, Any], Iterator[Any]] | None") -> None:
    original = getattr(owner, method)

    def parse(self: "Any", *args: "Any", **kwargs: "Any") -> "Any":
        try:
            result = original(self, *args, **kwargs)
        except BaseException as error:
            status = getattr(error, "code", getattr(error, "exit_code", 2))
            emit("refusal", files=_files(self), argv=argv(), rejected=bool(status))
            raise
        if read:
            try:
                options = list(read(self, result))
                given = flatten.given(_values, _defaults)
                emit("options", options=options, given=given, files=_files(self), argv=argv())
            except Exception:
                pass  # A parser of an unknown make; its argv will serve.
            _values.clear()
            for listener in listeners:
                listener()
        return result

    parse.__name__, parse.__doc__ = original.__name__, original.__doc__
    parse.__wrapped__ = original  # type: ignore[attr-defined]
    setattr(owner, method, parse)


def _files(parser: "Any") -> "list[str]":
    """Whose parser this is: the files on the stack, and that of a click command's function."""
    frame, files = sys._getframe(2), []  # type: Any, list[str]
    function = fields(parser).get("callback")  # type: Any
    while hasattr(function, "__code__"):
        files.append(absolute(function.__code__.co_filename))
        function = getattr(function, "__wrapped__", None)
    while frame:
        files.append(file_of(frame))
        frame = frame.f_back
    return list(dict.fromkeys(files))


def _option(name: str, value: "Any", spellings: "Any", negations: "Any" = ()) -> "list[Any]":
    described = describe(value)
    values = dict.fromkeys(spellings, described)
    values.update(dict.fromkeys(negations, value is False))
    return [name, described, values]


def _switch(name: str, value: "Any", spellings: "Any", stored: "Any") -> "list[Any]":
    return [name, describe(value), dict.fromkeys(spellings, describe(value) == describe(stored))]


def _from_argparse(parser: "Any", result: "Any") -> "Iterator[Any]":
    values = _follow(lambda: dict(vars(result[0])))
    _values.update(values)
    for name, value in values.items():
        yield _option(name, value, ())
    for action in parser._actions:
        if action.dest not in values:
            continue
        value, spellings = values[action.dest], action.option_strings
        _note(action.dest, value, action.default)
        kinds = {base.__name__ for base in type(action).__mro__}
        if "_StoreConstAction" in kinds:
            yield _switch(action.dest, value, spellings, action.const)
        elif "BooleanOptionalAction" in kinds:
            negations = [name for name in spellings if "--" + name[5:] in spellings]
            yield _option(action.dest, value, spellings, negations)
        else:
            yield _option(action.dest, value, spellings)
    words = [
        values.get(a.dest) for a in parser._actions if not a.option_strings and a.nargs != "A..."
    ]
    words += _subcommand_words
    del _subcommand_words[:]
    caller = sys._getframe(2).f_locals.get("self")  # type: Any
    if "_SubParsersAction" in {base.__name__ for base in type(caller).__mro__}:
        names = {"$names": [name for name, choice in caller.choices.items() if choice is parser]}
        _subcommand_words.extend([names, *words])
        yield ["subcommand", names, {}]
    else:
        yield from _positions(words)


def _positions(words: "Any") -> "Iterator[Any]":
    """Positional arguments also go by their numbers, from 1, a subcommand being one of them."""
    flat = [item for word in words for item in (word if type(word) in (list, tuple) else [word])]
    for position, word in enumerate(flat[:64], 1):
        yield _option(str(position), word, ())


def _from_optparse(parser: "Any", result: "Any") -> "Iterator[Any]":
    values = _follow(lambda: dict(vars(result[0])))
    _note("positionals", result[1], [])
    for option in parser._get_all_options():
        if option.dest in values:
            _note(option.dest, values[option.dest], parser.defaults.get(option.dest))
            spellings = option._long_opts + option._short_opts
            stored = {"store_true": True, "store_false": False, "store_const": option.const}
            if option.action in stored:
                yield _switch(option.dest, values[option.dest], spellings, stored[option.action])
            else:
                yield _option(option.dest, values[option.dest], spellings)
    yield from _positions(result[1])


def _from_click(command: "Any", context: "Any") -> "Iterator[Any]":
    for parameter in command.params:
        if parameter.name in context.params:
            name, value = parameter.name, context.params[parameter.name]
            source = getattr(context, "_parameter_source", {}).get(name)
            _note(name, value, value if "DEFAULT" in str(source) else parameter.default)
            if getattr(parameter, "is_flag", False) and not parameter.secondary_opts:
                yield _switch(name, value, parameter.opts, getattr(parameter, "flag_value", True))
            else:
                yield _option(name, value, parameter.opts, parameter.secondary_opts)
    if context.parent:
        yield _option("subcommand", context.info_name, ())
    words = []  # type: list[Any]
    while context:
        own = [p.name for p in context.command.params if p.param_type_name == "argument"]
        words[:0] = [context.info_name] * bool(context.parent) + [
            context.params.get(n) for n in own
        ]
        context = context.parent
    yield from _positions(words)


def _from_absl(flags: "Any", rest: "Any") -> "Iterator[Any]":
    # The libraries' own flags are for logging and debugging, so they are never extras.
    foreign = {
        flag.name
        for module, own in flags.flags_by_module_dict().items()
        for flag in own
        if module.partition(".")[0] in ("absl", "tensorflow", "tensorflow_core")
    }
    for name, flag in flags._flags().items():
        negations = ["--no" + name] if flag.boolean else []
        if flag.name not in foreign:
            _note(flag.name, flag.value, flag.default)
        yield _option(flag.name, flag.value, ["--" + name, "-" + name], negations)
    yield from _positions(rest[1:])
