"""Fills the package's own prompt templates."""

from pathlib import Path

import jinja2

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent.parent),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    auto_reload=False,
)


def render_prompt(name: str, /, **values: object) -> str:
    """`name` starts at the package. A variable that isn't given is an error."""
    return _TEMPLATES.get_template(name).render(values)
