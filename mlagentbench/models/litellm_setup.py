"""Imports litellm on first use, since that takes seconds, with its own downloads turned off."""

import contextlib
import functools
import logging
import os
from typing import Any


@functools.cache
def litellm() -> Any:
    for name in ("LITELLM_LOCAL_MODEL_COST_MAP", "LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS"):
        os.environ.setdefault(name, "True")
    # In any other mode, it loads a .env file from some folder above its own.
    os.environ.setdefault("LITELLM_MODE", "PRODUCTION")
    import litellm as module

    library: Any = module
    library.telemetry = False
    library.suppress_debug_info = True
    library.disable_hf_tokenizer_download = True
    logging.getLogger("LiteLLM").setLevel(logging.CRITICAL)
    _load_certificates()
    return library


def _load_certificates() -> None:
    """litellm caches them with no lock, so workers that start together would each load them."""
    # Whatever is wrong with the certificates, the first call that needs them reports it.
    with contextlib.suppress(Exception):
        from litellm.llms.custom_httpx.http_handler import get_ssl_configuration

        get_ssl_configuration()
