"""Removes our leftovers from a Docker engine. Only what has our label or our names is ours."""

import contextlib
import os
import socket
from collections import Counter
from collections.abc import Callable

import docker
from docker.errors import APIError

from mlagentbench.sandbox.backends.docker.container import (
    LABEL,
    OWNER,
    REPOSITORY,
    SNAPSHOTS,
    engine_errors,
)


def clean_engine(api: docker.APIClient, *, everything: bool) -> Counter[str]:
    removed: Counter[str] = Counter()

    def attempt(kind: str, remove: Callable[..., object], name: str, **how: bool) -> None:
        # The engine refuses what a live sandbox is using.
        with contextlib.suppress(APIError):
            remove(name, **how)
            removed[kind] += 1

    with engine_errors():
        for container in api.containers(all=True, filters={"label": f"{LABEL}=sandbox"}):
            if _is_orphan(container["Labels"].get(OWNER, "")):
                attempt("containers", api.remove_container, container["Id"], force=True, v=True)
        for image in api.images(SNAPSHOTS):
            if _is_orphan((image["Labels"] or {}).get(OWNER, "")):
                attempt("snapshots", api.remove_image, image["RepoTags"][0])
        if everything:
            for image in api.images(REPOSITORY):
                for tag in (tag for tag in image["RepoTags"] if tag.startswith(f"{REPOSITORY}:")):
                    attempt("images", api.remove_image, tag)
            for volume in api.volumes({"label": f"{LABEL}=tools"})["Volumes"] or ():
                attempt("volumes", api.remove_volume, volume["Name"])
    return removed


def _is_orphan(owner: str) -> bool:
    """A runner on another host can't be seen from here, so its things are left alone."""
    host, _, pid = owner.rpartition(":")
    if host != socket.gethostname() or not pid.isdigit():
        return False
    try:
        os.kill(int(pid), 0)
    except ProcessLookupError:
        return True
    except PermissionError:
        pass
    return False
