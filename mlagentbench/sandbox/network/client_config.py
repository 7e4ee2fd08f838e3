"""Sets up a sandbox's download clients after the host's own. No credential goes in."""

import yaml

from mlagentbench.host.downloads import without_credentials
from mlagentbench.host.mirrors import system
from mlagentbench.host.mirrors.pip import pip_settings
from mlagentbench.sandbox.guest.wire import PROXY_PORT
from mlagentbench.sandbox.network.policy import Endpoint
from mlagentbench.sandbox.network.pypi_index import INDEX_URL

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
_HUB = ("https://huggingface.co", "https://*.huggingface.co", "https://*.hf.co")
# The host holds a file back until it has all of it, and some are gigabytes.
_PATIENCE = "1800"


def files() -> dict[str, bytes]:
    """Configuration files, by their paths from the root."""
    certificates = system.certificates()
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
        "APT::Get::Assume-Yes": "true",
        "APT::Sandbox::User": "root",
        "Dpkg::Use-Pty": "false",
    }
    texts = {
        "etc/pip.conf": "[global]\n" + "".join(f"{key} = {value}\n" for key, value in pip.items()),
        "etc/apt/apt.conf.d/99mlagentbench": system.apt_settings()
        + "".join(f'{key} "{value}";\n' for key, value in apt.items()),
        "etc/conda/.condarc": without_credentials(yaml.safe_dump(system.conda_settings())),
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
        **{name: without_credentials(value) for name, value in system.hub_variables().items()},
        "UV_DEFAULT_INDEX": INDEX_URL,
        "UV_HTTP_TIMEOUT": _PATIENCE,
    }


def registries(image_defaults: list[str]) -> tuple[Endpoint, ...]:
    """Where the host's clients download from, with the defaults that the image's clients gave."""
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
        system.hub_variables().get("HF_ENDPOINT"),
        *_HUB,
    ]
    web = (url for url in urls if url and url.startswith(("http://", "https://")))
    return tuple(dict.fromkeys(map(Endpoint.parse, web)))
