"""Sets up a sandbox's download clients after the host's own. No credential goes in."""

import yaml

from mlagentbench.host.downloads import without_credentials
from mlagentbench.host.mirrors import system
from mlagentbench.host.mirrors.pip import pip_settings
from mlagentbench.sandbox.guest.wire import PROXY_PORT
from mlagentbench.sandbox.network import authority
from mlagentbench.sandbox.network.policy import Endpoint

CA_BUNDLE = "/etc/ssl/certs/ca-certificates.crt"
CA_VARIABLES = (
    "CONDA_SSL_VERIFY",
    "CURL_CA_BUNDLE",
    "GIT_SSL_CAINFO",
    "MAMBA_SSL_VERIFY",
    "NODE_EXTRA_CA_CERTS",
    "PIP_CERT",
    "REQUESTS_CA_BUNDLE",
    "SSL_CERT_FILE",
)

_PROXY = f"http://127.0.0.1:{PROXY_PORT}"
INDEX_URL = f"{_PROXY}/simple"
_HUB = ("https://huggingface.co", "https://*.huggingface.co", "https://*.hf.co")
WITHOUT_HUB = {"HF_HUB_OFFLINE": "1", "TRANSFORMERS_OFFLINE": "1"}
"""A client that a proxy refuses fails, while one that is told so looks in its cache."""
# The host holds a file back until it has all of it, and some are gigabytes.
_PATIENCE = "1800"


def files() -> dict[str, bytes]:
    """Configuration files, by their paths from the root."""
    certificates = system.certificates() + authority.certificate()
    pip = {
        "index-url": INDEX_URL,
        "timeout": _PATIENCE,
        "break-system-packages": "true",
        "root-user-action": "ignore",
        "disable-pip-version-check": "true",
        "progress-bar": "off",
    }
    apt = {
        "Acquire::http::Proxy": _PROXY,
        "Acquire::https::Proxy": _PROXY,
        "Acquire::http::Pipeline-Depth": "0",
        "Acquire::http::Timeout": _PATIENCE,
        "Acquire::https::Timeout": _PATIENCE,
        # A recorded index is served long after its date.
        "Acquire::Check-Valid-Until": "false",
        "APT::Get::Assume-Yes": "true",
        "APT::Sandbox::User": "root",
        "Dpkg::Use-Pty": "false",
    }
    conda = {**system.conda_settings(), "remote_read_timeout_secs": int(_PATIENCE)}
    texts = {
        "etc/pip.conf": "[global]\n" + "".join(f"{key} = {value}\n" for key, value in pip.items()),
        "etc/apt/apt.conf.d/99mlagentbench": system.apt_settings()
        + "".join(f'{key} "{value}";\n' for key, value in apt.items()),
        "etc/conda/.condarc": without_credentials(yaml.safe_dump(conda)),
    }
    return {
        CA_BUNDLE.lstrip("/"): certificates,
        # So that update-ca-certificates keeps them.
        "usr/local/share/ca-certificates/host.crt": certificates,
        **{path: text.encode() for path, text in texts.items()},
    }


def variables() -> dict[str, str]:
    proxies = {"http_proxy": _PROXY, "https_proxy": _PROXY, "no_proxy": "localhost,127.0.0.1,::1"}
    return {
        **proxies,
        **{name.upper(): value for name, value in proxies.items()},
        **dict.fromkeys(CA_VARIABLES, CA_BUNDLE),
        **({"HF_ENDPOINT": without_credentials(url)} if (url := system.hub_mirror()) else {}),
        # Xet sends a file in pieces that can't be cached by its name.
        "HF_HUB_DISABLE_XET": "1",
        "HF_HUB_DOWNLOAD_TIMEOUT": _PATIENCE,
        "HF_HUB_ETAG_TIMEOUT": _PATIENCE,
        "UV_DEFAULT_INDEX": INDEX_URL,
        "UV_HTTP_TIMEOUT": _PATIENCE,
    }


def registries(image_defaults: list[str]) -> tuple[Endpoint, ...]:
    """Where the host's clients get packages, with the defaults that the image's clients gave."""
    pip, conda = pip_settings(), system.conda_settings()
    urls = [
        *image_defaults,
        *pip.indexes,
        *pip.find_links,
        pip.default_index,
        f"https://{pip.default_file_host}",
        *system.apt_sources(),
        conda.get("channel_alias"),
        *(conda.get("custom_channels") or {}).values(),
        *(url for group in (conda.get("mirrored_channels") or {}).values() for url in group),
    ]
    return _endpoints(urls)


def hub() -> tuple[Endpoint, ...]:
    return _endpoints([system.hub_mirror(), *_HUB])


def _endpoints(urls: list[str | None]) -> tuple[Endpoint, ...]:
    web = (url for url in urls if url and url.startswith(("http://", "https://")))
    return tuple(dict.fromkeys(map(Endpoint.parse, web)))


def main_registries(image_defaults: list[str]) -> tuple[str, str, str]:
    """Debian's InRelease, conda-forge and the hub. The defaults start and end with the first two."""
    debian, conda = image_defaults[0], image_defaults[-1]
    if mirror := system.named_debian_mirror():
        debian = f"{mirror.rstrip('/')}/dists/{debian.rpartition('/dists/')[2]}"
    forge = system.conda_forge_mirror() or f"{conda.rstrip('/')}/conda-forge"
    hub = system.hub_mirror() or _HUB[0]
    debian, forge, hub = (without_credentials(url).rstrip("/") for url in (debian, forge, hub))
    return debian, forge, hub
