"""The files that turn fast installs on in an image."""

from pathlib import Path

from mlagentbench.sandbox.guest.wire import INSTALL_PORT
from mlagentbench.sandbox.network.client_config import INDEX_URL

SCRIPTS = "/usr/local/lib/fast-installs"
PYTHONS = tuple(f"3.{minor}" for minor in range(7, 16))

# Every Python runs this as it starts, so it imports nothing, and only an installer goes further.
_LOAD = f"""
import os, sys
try:
    with open("/proc/self/cmdline", "rb") as file:
        words = [os.path.basename(w).rstrip(b".0123456789") for w in file.read().split(b"\\0")[1:4]]
    if {{b"pip", b"-mpip", b"__pip-runner__.py", b"venv", b"virtualenv"}}.intersection(words):
        if "_pip_hook" not in sys.modules:
            hook = sys.modules["_pip_hook"] = type(sys)("_pip_hook")
            with open("{SCRIPTS}/pip_hook.py") as file:
                exec(compile(file.read(), file.name, "exec"), vars(hook))
            with open("{SCRIPTS}/loader") as file:
                hook.start({INSTALL_PORT}, "{INDEX_URL}/", file.read())
except OSError:
    pass
"""


def files() -> dict[str, bytes]:
    """By their paths from the root. Each Python of a version reads that version's user folder."""
    loader = f"import sys; exec({_LOAD!r}, {{}})\n".encode()
    scripts = sorted((Path(__file__).parent / "scripts").glob("[a-z]*.py"))
    return {
        **{f"{SCRIPTS[1:]}/{path.name}": path.read_bytes() for path in scripts},
        f"{SCRIPTS[1:]}/loader": loader,
        **{f"root/.local/lib/python{v}/site-packages/fast-installs.pth": loader for v in PYTHONS},
    }
