"""Builds the code that takes the place of a watched function's own.

Only `__code__` is swapped, so the function keeps its identity, signature, defaults and source
position, and every reference to it, in a decorator or a registry, is watched too.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any

_VARARGS, _VARKEYWORDS, _GENERATOR, _COROUTINE = 0x04, 0x08, 0x20, 0x80
_PLACEHOLDER = "<watch>"
_TEMPLATE = """\
def outer({cells}):
 {keyword} function({signature}):
  "{{}}"
  mlab_call_ = '<watch>'.enter({{{bound}}}) if 1 else ({cells})
  try: mlab_result_ = '<watch>'.original({passed})
  except BaseException: '<watch>'.fail(mlab_call_); raise
  return {finish} '<watch>'.leave(mlab_call_, mlab_result_))
 return function
"""


def parameters(code: "CodeType") -> "tuple[list[str], list[str], str, str]":
    """The names of the positional and keyword-only parameters, and of *args and **kwargs."""
    names = iter(code.co_varnames)
    positional = [next(names) for _ in range(code.co_argcount)]
    keywords = [next(names) for _ in range(code.co_kwonlyargcount)]
    star = next(names) if code.co_flags & _VARARGS else ""
    return positional, keywords, star, next(names) if code.co_flags & _VARKEYWORDS else ""


def build(code: "CodeType", watch: object) -> "CodeType":
    """Code with the same parameters, which calls `watch`'s enter, original, and leave or fail."""
    positional, keywords, star, stars = parameters(code)
    declared = list(positional)
    if getattr(code, "co_posonlyargcount", 0):
        declared.insert(code.co_posonlyargcount, "/")
    rest, extra = ["*" + star] if star else [], ["**" + stars] if stars else []
    names = [name for name in (*positional, *keywords, star) if name]
    awaits, yields = code.co_flags & _COROUTINE, code.co_flags & _GENERATOR
    source = _TEMPLATE.format(
        cells=", ".join(code.co_freevars),
        keyword="async def" if awaits else "def",
        signature=", ".join(declared + (rest or ["*"] * bool(keywords)) + keywords + extra),
        bound=", ".join([f"{name!r}: {name}" for name in names] + extra),
        passed=", ".join(positional + rest + [f"{name}={name}" for name in keywords] + extra),
        finish="(await" if awaits else "(yield from" if yields else "(",
    )
    scope = {}  # type: dict[str, Any]
    exec(compile(source, code.co_filename, "exec"), scope)
    made = scope["outer"](*code.co_freevars).__code__  # type: CodeType
    constants = tuple(watch if item == _PLACEHOLDER else item for item in made.co_consts)
    return _replace(made, constants, code)


def _replace(made: "CodeType", constants: "tuple[Any, ...]", like: "CodeType") -> "CodeType":
    if hasattr(made, "replace"):
        names = {"co_qualname": like.co_qualname} if hasattr(like, "co_qualname") else {}  # type: dict[str, Any]
        return made.replace(
            co_consts=constants, co_name=like.co_name, co_firstlineno=like.co_firstlineno, **names
        )
    before_3_8 = type(made)  # type: Any
    return before_3_8(  # type: ignore[no-any-return]
        *(made.co_argcount, made.co_kwonlyargcount, made.co_nlocals, made.co_stacksize),
        *(made.co_flags, made.co_code, constants, made.co_names, made.co_varnames),
        *(like.co_filename, like.co_name, like.co_firstlineno, b""),
        *(made.co_freevars, made.co_cellvars),
    )
