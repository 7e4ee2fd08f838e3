"""Ships the content folders in the wheel. An editable install reads them in place instead."""

from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Content(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version != "editable":
            for folder in ("agents", "images", "tasks"):
                build_data["force_include"][folder] = f"mlagentbench/content/{folder}"
