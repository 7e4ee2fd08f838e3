"""Takes keys and passwords out of text and settings, before they are shown or stored."""

import os
import re
from collections.abc import Mapping
from typing import Any

from mlagentbench.host.downloads import without_credentials

SECRET = re.compile(
    r"(?i)(^|[_-])(api_?key|key|token|secret|password|credentials?|headers|authorization)($|[_-])"
)
"""Matches the names of variables and model arguments whose values must never be shown."""
_KEY_FORMS = (
    r"\b(sk-|hf_|gsk_|xai-|gh[pousr]_|github_pat_|xox[a-z]-|AKIA|AIza|eyJ)[\w.-]{12,}"
    r"|(?<=Bearer )[\w.~+/=-]{8,}|-----BEGIN [A-Z ]*PRIVATE KEY-----[^-]*"
)
_QUOTED_VALUE = r"""(([\w-]+)(?:["'],|["'\]]*(?: *: *str)? *[:=]) *["'])[^"'\s]{6,}(?=["'])"""
_BARE_VALUE = r"(?m)(([\w-]+)(?:: +|=))[\w+/=-]{6,}(?= *(?:$|#|[,}]))"
_PASSWORD = r"(?mi)^( *[\w-]*(?:password|secret): +)(?!str\b)[^\s$\[].*"


def without_secrets(given: Mapping[str, Any]) -> dict[str, Any]:
    """What may be stored of a model's arguments or an agent's options, however deep they go."""

    def cleaned(value: Any) -> Any:
        if isinstance(value, dict):
            return without_secrets(value)
        if isinstance(value, list):
            return list(map(cleaned, value))
        return scrub_url(value) if isinstance(value, str) else value

    return {name: cleaned(value) for name, value in given.items() if not SECRET.search(str(name))}


def scrub(text: str, arguments: Mapping[str, Any]) -> str:
    for name, value in (*os.environ.items(), *arguments.items()):
        secrets = value.values() if isinstance(value, dict) else [value]
        for secret in secrets if SECRET.search(name) else ():
            if len(str(secret)) >= 6:
                text = text.replace(str(secret), "[hidden]")
    return scrub_url(text)


def scrub_file(text: str, arguments: Mapping[str, Any]) -> str:
    """Also without what has the form of a key, or is a literal under a secret's name."""

    def hidden(pair: re.Match[str]) -> str:
        name = re.sub("(?<=[a-z])(?=[A-Z])", "_", pair[2])
        return f"{pair[1]}[hidden]" if SECRET.search(name) and "$" not in pair[0] else pair[0]

    text = re.sub(_KEY_FORMS, "[hidden]", scrub(text, arguments))
    text = re.sub(_PASSWORD, r"\1[hidden]", text)
    return re.sub(_BARE_VALUE, hidden, re.sub(_QUOTED_VALUE, hidden, text))


def scrub_url(text: str) -> str:
    """Without the passwords in its URLs, or the keys in their queries."""

    def hidden(pair: re.Match[str]) -> str:
        return f"{pair[1]}=[hidden]" if SECRET.search(pair[1]) else pair[0]

    return re.sub(r"(?<=[?&])([\w-]+)=[^&\s]*", hidden, without_credentials(text))
