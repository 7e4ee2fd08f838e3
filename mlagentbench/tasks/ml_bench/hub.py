"""Downloads a split from the Hugging Face hub, at a revision that is recorded on first use."""

import contextlib
import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from mlagentbench.host.cache import cache, make_once
from mlagentbench.host.downloads import without_credentials
from mlagentbench.host.progress import Activity
from mlagentbench.records.base import digest
from mlagentbench.records.errors import DownloadError, InputError, suggestion
from mlagentbench.tasks.ml_bench.catalogue import NAME, catalogue


def download(name: str) -> tuple[str, list[Path]]:
    """The revision and the files of `ml-bench:SPLIT`, or of `ml-bench:SPLIT@REVISION`."""
    split, _, asked = name.partition(":")[2].partition("@")
    if split not in (splits := catalogue().splits):
        names = [f"{NAME}:{split}" for split in splits]
        raise InputError(f"'{name}' is not a split. {suggestion(name if split else '', names)}")
    endpoint = os.environ.get("HF_ENDPOINT") or None
    home = cache("data-sets")

    def record(file: Path) -> None:
        file.write_text(_about(endpoint, asked or "main")[0])

    # Kept for good, so that all splits and all later runs see the same rows.
    revision = asked
    if not re.fullmatch(r"[0-9a-f]{40}", asked):
        revision = make_once(home / f"{digest(asked)}.revision", record).read_text()

    def fetch(folder: Path) -> None:
        from huggingface_hub import hf_hub_download

        shard = re.compile(rf"(.*/)?{split}([-/].*)?\.parquet")
        shards = sorted(filter(shard.fullmatch, _about(endpoint, revision)[1]))
        if not shards:
            raise DownloadError(f"{catalogue().data_set} has no files for '{split}' at {revision}")
        with Activity(f"Downloading {name}, once"), _errors():
            for number, file in enumerate(shards):
                saved = hf_hub_download(
                    catalogue().data_set,
                    file,
                    repo_type="dataset",
                    revision=revision,
                    local_dir=folder / "download",
                    endpoint=endpoint,
                )
                Path(saved).rename(folder / f"{number:05}.parquet")
        shutil.rmtree(folder / "download")

    return revision, sorted(make_once(home / f"{revision}-{split}", fetch).iterdir())


def _about(endpoint: str | None, revision: str) -> tuple[str, list[str]]:
    """The commit that `revision` stands for, and its files."""
    from huggingface_hub import HfApi

    with _errors():
        about = HfApi(endpoint).dataset_info(catalogue().data_set, revision=revision, timeout=60)
    if not re.fullmatch(r"[0-9a-f]{40}", about.sha or ""):
        raise DownloadError(f"the hub gave no commit for {catalogue().data_set} at {revision}")
    return str(about.sha), [file.rfilename for file in about.siblings or ()]


@contextlib.contextmanager
def _errors() -> Iterator[None]:
    try:
        yield
    # The client's errors are those of whichever HTTP library its release uses.
    except Exception as error:
        said = without_credentials(str(error).strip().partition("\n")[0] or type(error).__name__)
        raise DownloadError(
            f"can't download {catalogue().data_set}: {said}\nSet HF_ENDPOINT to a mirror, or copy "
            "its Parquet file here and run `mlagentbench tasks import FILE --out DIR`."
        ) from None
