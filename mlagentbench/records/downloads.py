"""What a sandbox was served by a registry."""

from pydantic import Field

from mlagentbench.records.base import Record


class Download(Record):
    name: str
    """An address, or `pypi:PROJECT` for a project's list of files and `pypi:PROJECT/FILE`."""
    sha256: str = Field(pattern=r"^[0-9a-f]{64}$")
    size: int
    status: int = 200
    headers: dict[str, str] = {}
    index: bool = False
    """Whether the registry may answer differently later."""
