"""Runs a function just after a module is first imported."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

_waiting = {}  # type: dict[str, Callable[[Any], None]]


def when_imported(name: str, patch: "Callable[[Any], None]") -> None:
    if name in sys.modules:
        patch(sys.modules[name])
        return
    if not _waiting:
        sys.meta_path.insert(0, _Finder)
    _waiting[name] = patch


class _Finder:
    @classmethod
    def find_spec(cls, name: str, path: "Any" = None, target: "Any" = None) -> "Any":
        if name not in _waiting:
            return None
        for finder in sys.meta_path:
            spec = (
                finder is not cls and hasattr(finder, "find_spec") and finder.find_spec(name, path)
            )
            if spec:
                spec.loader = spec.loader and _PatchingLoader(spec.loader, _waiting[name])  # type: ignore[assignment]
                return spec
        return None

    @classmethod
    def find_module(cls, name: str, path: "Any" = None) -> None:
        return None


class _PatchingLoader:
    """Stands in for the real loader only until the module starts to run."""

    def __init__(self, loader: "Any", patch: "Callable[[Any], None]") -> None:
        self._loader, self._patch = loader, patch

    def __getattr__(self, name: str) -> "Any":
        return getattr(self._loader, name)

    def exec_module(self, module: "Any") -> None:
        module.__loader__ = module.__spec__.loader = self._loader
        self._loader.exec_module(module)
        try:
            self._patch(module)
        except AttributeError:
            pass  # Another module of the same name.
