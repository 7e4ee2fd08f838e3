"""Tables, and their forms as text and as HTML for a notebook."""

import io

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table

from mlagentbench.host.text import plain

_WIDTH = 110
_HTML = '<pre style="white-space:pre;overflow-x:auto;line-height:normal">{code}</pre>'


def table(*headings: str) -> Table:
    made = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for heading in headings:
        made.add_column(plain(heading), overflow="fold")
    return made


def as_text(renderable: RenderableType) -> str:
    return _recorded(renderable).export_text().rstrip()


def as_html(renderable: RenderableType) -> str:
    return _recorded(renderable).export_html(inline_styles=True, code_format=_HTML)


def _recorded(renderable: RenderableType) -> Console:
    console = Console(
        file=io.StringIO(),
        record=True,
        width=_WIDTH,
        color_system="truecolor",
        force_jupyter=False,
        markup=False,
        highlight=False,
    )
    console.print(renderable)
    return console
