"""HTTP from the host, with the host's authorities and proxy."""

import contextlib
import hashlib
import re
from collections.abc import Callable, Iterator, Mapping
from http.cookiejar import DefaultCookiePolicy
from pathlib import Path
from typing import Any
from urllib.parse import urljoin, urlsplit

import requests
from requests.adapters import HTTPAdapter
from requests.utils import get_environ_proxies
from urllib3 import Retry

from mlagentbench.host.cache import cache, file_sha256, make_once
from mlagentbench.host.mirrors.pip import pip_settings
from mlagentbench.host.mirrors.system import certificates
from mlagentbench.records.errors import TRIES, DownloadError

_PASSING = (429, 500, 502, 503, 504)


def without_credentials(text: str) -> str:
    """`text`, with the user name and password taken out of each URL in it."""
    return re.sub(r"(?<=://)[^/\s]*@", "", text)


def ca_bundle() -> Path:
    """A file of every authority that the host trusts."""
    bundle = certificates()
    target = cache("certificates") / f"{hashlib.sha256(bundle).hexdigest()[:20]}.pem"
    return make_once(target, lambda path: path.write_bytes(bundle))


class Downloader:
    """Makes requests as the host's pip would. Threads can share one."""

    def __init__(
        self,
        connect_seconds: float = 15,
        tries: int = TRIES,
        judge: Callable[[str], object] | None = None,
    ) -> None:
        """With `judge`, it acts for a sandbox: no login of the host's is sent, and `judge` can
        refuse each address that it is redirected to by raising an exception."""
        self._settings, self._judge = pip_settings(), judge
        self._bundle = str(ca_bundle())
        self._session = requests.Session()
        if judge:
            self._session.trust_env = False
            self._session.cookies.set_policy(DefaultCookiePolicy(allowed_domains=[]))
            self._session.hooks["response"].append(self._judge_redirect)
        else:
            self._session.cert = self._settings.client_cert
        self._timeout = (connect_seconds, 300)
        retry = Retry(
            tries - 1,
            backoff_factor=1,
            status_forcelist=_PASSING,
            raise_on_status=False,
            respect_retry_after_header=False,
        )
        for scheme in ("http://", "https://"):
            self._session.mount(scheme, HTTPAdapter(max_retries=retry))

    @contextlib.contextmanager
    def get(
        self, url: str, headers: Mapping[str, str] | None = None, method: str = "GET", **more: Any
    ) -> Iterator[requests.Response]:
        """The response, whatever its status. Passing faults are tried again."""
        try:
            with self._request(method, url, headers, more) as response:
                yield response
        except requests.ConnectionError as error:
            cause = re.search(r"\[(?:Errno|SSL)[^]]*\] [^\"')]*", str(error))
            said = f"can't reach {url} ({cause[0] if cause else error}). Check the network and its proxy."
            raise DownloadError(without_credentials(said)) from None
        except requests.RequestException as error:
            raise DownloadError(without_credentials(f"can't download {url}: {error}")) from None

    def save(
        self, url: str, target: Path, sha256: str | None, headers: Mapping[str, str] | None = None
    ) -> None:
        """Write the body to `target`, and check it against its hash."""
        with self.get(url, headers) as response, target.open("wb") as file:
            response.raise_for_status()
            file.writelines(response.iter_content(1 << 20))
        if sha256 and (found := file_sha256(target)) != sha256.lower():
            raise DownloadError(f"{without_credentials(url)} has sha256 {found}, not {sha256}")

    def _request(
        self, method: str, url: str, headers: Mapping[str, str] | None, more: dict[str, Any]
    ) -> requests.Response:
        parts, proxy = urlsplit(url), self._settings.proxy
        names = {parts.hostname, f"{parts.hostname}:{parts.port}"}
        return self._session.request(
            method,
            url,
            # A source distribution sent with Content-Encoding must not be unpacked.
            headers={"Accept-Encoding": "identity", **(headers or {})},
            stream=True,
            timeout=self._timeout,
            verify=False if names & set(self._settings.trusted_hosts) else self._bundle,
            proxies={"http": proxy, "https": proxy} if proxy else get_environ_proxies(url),
            **more,
        )

    def _judge_redirect(self, response: requests.Response, **_: object) -> None:
        if self._judge and response.is_redirect:
            self._judge(urljoin(response.url, response.headers["Location"]))
