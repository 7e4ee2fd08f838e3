"""Where the host's apt, conda, npm and Hugging Face clients download from, and whom they trust."""

import functools
import os
import re
import shutil
import ssl
import subprocess
from pathlib import Path
from typing import Any

import certifi
import yaml

from mlagentbench.host.mirrors.pip import pip_settings

_CERTIFICATE = re.compile(rb"-----BEGIN CERTIFICATE-----.+?-----END CERTIFICATE-----", re.DOTALL)
_CA_VARIABLES = ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "CONDA_SSL_VERIFY")
_CONDA_KEYS = ("channel_alias", "custom_channels", "mirrored_channels")


def certificates() -> bytes:
    """Every authority that the host's clients trust, with nothing else from those files."""
    files = [
        ssl.get_default_verify_paths().openssl_cafile,
        "/etc/ssl/certs/ca-certificates.crt",
        "/etc/pki/tls/certs/ca-bundle.crt",
        certifi.where(),
        pip_settings().cert,
        _conda_files().get("ssl_verify"),
        *map(os.environ.get, _CA_VARIABLES),
    ]
    paths = dict.fromkeys(Path(file) for file in files if isinstance(file, str) and file)
    bundles = [path.read_bytes() for path in paths if path.is_file() and os.access(path, os.R_OK)]
    return b"\n".join(dict.fromkeys(_CERTIFICATE.findall(b"".join(bundles)))) + b"\n"


def apt_sources() -> list[str]:
    # Without the package lists, which apt would take a second to read.
    bare = ("--no-release-info", "-oDir::State::status=/dev/null", "-oDir::State::lists=/dev/null")
    listing = _apt("apt-get", "indextargets", *bare, "--format", "$(REPO_URI)")
    return list(dict.fromkeys([*listing, *filter(None, [named_debian_mirror()])]))


def named_debian_mirror() -> str | None:
    return os.environ.get("MLAGENTBENCH_DEBIAN_MIRROR")


def debian_mirror() -> str | None:
    """The Debian mirror that the user named, or that the host uses."""
    if named := named_debian_mirror():
        return named
    listing = _apt("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian")
    return next((url for url in listing if url.startswith("http")), None)


def apt_settings() -> str:
    """The host's apt settings that a lagging mirror needs, in apt.conf's form."""
    keys = ("Acquire::Check-Valid-Until", "Acquire::Check-Date")
    return "".join(f"{line}\n" for line in _apt("apt-config", "dump", *keys))


def conda_settings() -> dict[str, Any]:
    """The host's conda settings that say where conda-forge is."""
    settings = {key: value for key, value in _conda_files().items() if key in _CONDA_KEYS}
    for variable in ("CONDA_CHANNEL_ALIAS", "MAMBA_CHANNEL_ALIAS"):
        if alias := os.environ.get(variable):
            settings["channel_alias"] = alias
    return settings


def conda_forge_mirror() -> str | None:
    settings = conda_settings()
    if mirrors := (settings.get("mirrored_channels") or {}).get("conda-forge"):
        return str(mirrors[0])
    base = (settings.get("custom_channels") or {}).get("conda-forge")
    base = base or settings.get("channel_alias")
    return f"{base.rstrip('/')}/conda-forge" if base else None


def npm_settings() -> str:
    """The host's npm settings that say where the registry is, in .npmrc's form."""
    file, lines = Path(os.environ.get("NPM_CONFIG_USERCONFIG", "~/.npmrc")).expanduser(), []
    if file.is_file():
        lines = re.findall(r"(?m)^(?:(?:@\S+:)?registry *=|//).*", file.read_text(errors="replace"))
    named = os.environ.get("NPM_CONFIG_REGISTRY") or os.environ.get("npm_config_registry")  # noqa: SIM112
    return "\n".join([*lines, f"registry={named}" if named else ""])


def hub_mirror() -> str | None:
    return os.environ.get("HF_ENDPOINT")


def _conda_files() -> dict[str, Any]:
    files = ["/etc/conda/.condarc", "~/.config/conda/.condarc", "~/.condarc", "~/.mambarc"]
    files += filter(None, map(os.environ.get, ("CONDARC", "MAMBARC")))
    settings: dict[str, Any] = {}
    for file in files:
        try:
            settings |= yaml.safe_load(Path(file).expanduser().read_bytes())
        except (OSError, TypeError, ValueError, yaml.YAMLError):
            continue
    return settings


@functools.cache
def _apt(*command: str) -> list[str]:
    if not shutil.which(command[0]):
        return []
    return subprocess.run(command, capture_output=True, text=True).stdout.splitlines()
