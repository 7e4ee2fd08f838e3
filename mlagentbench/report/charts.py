"""The report's charts, as PDF, or as SVG whose text can still be edited."""

import io
import itertools
import logging
import math
import textwrap
import warnings
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from mlagentbench.host.text import escape_controls

# It complains, as it is imported, of a home that it can't write to, and then works.
logging.getLogger("matplotlib").setLevel(logging.ERROR)

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter, PercentFormatter

from mlagentbench.records.verdict import LABEL_NAMES
from mlagentbench.report import formatting
from mlagentbench.report.statistics import Interval
from mlagentbench.report.summary import Summary

# Okabe and Ito's colours, which people with any common colour blindness can tell apart.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#444444")
_MARKERS = "osD^vPX"
_LABEL_COLOURS = {
    "E1": "#d55e00",
    "E2": "#e69f00",
    "E3": "#cc79a7",
    "E4": "#56b4e9",
    "E5": "#777777",
}
_SOLVED, _INK, _FAINT = "#009e73", "#1c2430", "#e3e7ec"
_METADATA = {"svg": ("Date", "Creator", "Format", "Type"), "pdf": ("CreationDate",)}
_WIDTH = 5.4
_PLOT_POINTS = (330, 195)
"""About the size of the plot itself."""
_SIDES = (9 + 7j, -9 + 7j, 9 - 7j, -9 - 7j, 11 + 0j, -11 + 0j, 11j, -11j)
_ENOUGH_ROOM = 13
_STYLE: dict[Any, Any] = {
    "axes.edgecolor": "#8a94a0",
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.axisbelow": True,
    "font.family": "sans-serif",
    "font.sans-serif": ["Helvetica", "Arial", "Liberation Sans", "DejaVu Sans"],
    "font.size": 10,
    "legend.frameon": False,
    "legend.fontsize": 9.5,
    # Journals refuse the default, Type 3.
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "text.color": _INK,
    "text.parse_math": False,
    "text.usetex": False,
}


def charts(
    ranking: Sequence[Summary], kind: str = "svg", *, linked: bool = False
) -> dict[str, bytes]:
    """Each chart's name, with its file. A run's number is its place in `ranking`.

    With `linked`, each point and bar is a link to `#RUN` or `#RUN/OUTCOME`, for the page to fill in.
    """
    drawings = {"cost-success": _cost_against_success, "labels": _labels}
    return {name: _saved(name, draw, ranking, kind, linked) for name, draw in drawings.items()}


def has_costs(summaries: Sequence[Summary]) -> bool:
    return any(one.cost_per_episode_usd for one in summaries)


def _saved(
    name: str,
    draw: Callable[[Figure, Sequence[Summary]], None],
    ranking: Sequence[Summary],
    kind: str,
    linked: bool,
) -> bytes:
    file = io.BytesIO()
    # In SVG, a letter that the measuring font lacks is still drawn by the reader's.
    with (
        matplotlib.rc_context(_STYLE | {"svg.hashsalt": name}),
        warnings.catch_warnings(action="ignore"),
    ):
        draw(figure := Figure(layout="constrained"), ranking)
        for artist in () if linked else figure.findobj(lambda artist: bool(artist.get_url())):
            artist.set(url=None)
        figure.savefig(file, format=kind, metadata=dict.fromkeys(_METADATA[kind]))
    data = file.getvalue()
    return data[data.index(b"<svg") :] if kind == "svg" else data


def _cost_against_success(figure: Figure, ranking: Sequence[Summary]) -> None:
    """Where nothing has a cost, time stands in for it."""
    axes, priced = figure.subplots(), has_costs(ranking)
    places: dict[tuple[float, float], list[str]] = defaultdict(list)
    handles, names = [], []
    for number, (one, look) in enumerate(zip(ranking, _looks(ranking), strict=True), 1):
        x = one.cost_per_episode_usd if priced else one.seconds.mean if one.seconds else None
        if one.lead and x is not None:
            handles.append(_point(axes, look, one, x, one.cost_interval if priced else None))
            handles[-1].set_url(f"#{number}")
            names.append(f"{number}  {_name(one, 66)}")
            places[x, one.lead.rate].append(str(number))
    _scale(axes, [x for x, _ in places], "${}" if priced else "{} s")
    if priced and (steps := _frontier(axes, ranking)):
        handles.append(steps)
        names.append("Pareto frontier")
    scale = "" if axes.get_xscale() == "linear" else " (log scale)"
    axes.set_xlabel(f"{'Cost' if priced else 'Time'} per episode{scale}")
    axes.set_ylabel(f"Success rate ({ranking[0].leading_protocol}),\n95% interval")
    axes.set_ylim(-0.04, 1.06)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(color=_FAINT)
    _number_points(axes, places)
    figure.set_size_inches(_WIDTH, 3.3 + 0.2 * sum(name.count("\n") + 1 for name in names))
    if handles:
        figure.legend(handles, names, loc="outside lower left", labelspacing=0.35)


def _looks(ranking: Sequence[Summary]) -> list[tuple[str, str]]:
    """A colour for each agent and a marker for each model, unless another run has taken the two."""
    agents = sorted({one.agent for one in ranking})
    models = sorted({one.model or "" for one in ranking})
    every = list(itertools.product(_COLOURS, _MARKERS))
    looks: dict[int, tuple[str, str]] = {}
    # By name, so that a run looks the same in a chart under another protocol.
    for number, one in sorted(enumerate(ranking), key=lambda pair: pair[1].title):
        own = agents.index(one.agent) * len(_MARKERS) + models.index(one.model or "") % len(
            _MARKERS
        )
        choices = [every[(own + step) % len(every)] for step in range(len(every))]
        looks[number] = next((look for look in choices if look not in looks.values()), choices[0])
    return [looks[number] for number in range(len(ranking))]


def _point(
    axes: Axes, look: tuple[str, str], one: Summary, x: float, across: Interval | None
) -> Any:
    assert one.lead
    (colour, marker), rate = look, one.lead.rate
    axes.plot([x, x], one.lead.interval, color=colour, linewidth=1.2, alpha=0.6)
    if across:
        axes.plot(across, [rate, rate], color=colour, linewidth=1.2, alpha=0.6)
    face = colour if one.complete else "white"
    return axes.plot(x, rate, marker, color=colour, markerfacecolor=face, markersize=7, zorder=3)[0]


def _number_points(axes: Axes, places: dict[tuple[float, float], list[str]]) -> None:
    """Each number goes on the side of its point that has the most room."""
    share = axes.transData + axes.transAxes.inverted()
    spots = {place: complex(*share.transform(place) * _PLOT_POINTS) for place in places}
    taken = list(spots.values())
    for place, numbers in places.items():
        others = [spot for spot in taken if spot != spots[place]] or [complex(math.inf)]
        room = {side: min(abs(spots[place] + side - spot) for spot in others) for side in _SIDES}
        side = max(_SIDES, key=lambda side: min(room[side], _ENOUGH_ROOM))
        taken.append(spots[place] + side)
        offset, text = (side.real, side.imag), ",".join(numbers)
        axes.annotate(
            text, place, offset, textcoords="offset points", fontsize=8.5, ha="center", va="center"
        )


def _frontier(axes: Axes, ranking: Sequence[Summary]) -> Any:
    """Runs on different tasks have a frontier each."""
    lines = defaultdict(list)
    for one in ranking:
        if one.on_frontier and one.lead:
            lines[one.task_set].append((one.cost_per_episode_usd, one.lead.rate))
    drawn = None
    for points in lines.values():
        costs, rates = zip(*sorted(points), strict=True)
        costs, rates = (*costs, axes.get_xlim()[1]), (*rates, rates[-1])
        [drawn] = axes.step(costs, rates, "--", where="post", color=_INK, linewidth=0.8, zorder=1.5)
    return drawn


def _scale(axes: Axes, xs: Sequence[float], form: str) -> None:
    above = [x for x in xs if x > 0] or [1]
    if max(above) > 30 * min(above):
        # It is linear near 0, so a run that cost nothing has a place.
        axes.set_xscale("symlog", linthresh=10 ** math.floor(math.log10(min(above))), linscale=0.5)
        axes.set_xlim(-min(above) / 10 if 0 in xs else min(above) / 2, max(above) * 2)
        axes.xaxis.set_minor_formatter(NullFormatter())
    else:
        widest = max(axes.get_xlim()[1], max(above) * 1.1) if any(xs) else 1
        axes.set_xlim(-0.03 * widest, widest)
        axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(
        FuncFormatter(lambda x, _: form.format(f"{x:.8f}".rstrip("0").rstrip(".")))
    )


def _labels(figure: Figure, ranking: Sequence[Summary]) -> None:
    """Each run's name is above its bar, where a long one has room."""
    axes = figure.subplots()
    parts = {"solved": (_SOLVED, [one.solved for one in ranking])}
    for label, meaning in LABEL_NAMES.items():
        parts[f"{label} {meaning}"] = _LABEL_COLOURS[label], [one.labels[label] for one in ranking]
    rows, starts = range(len(ranking)), [0.0] * len(ranking)
    for name, (colour, counts) in parts.items():
        shares = [n / (one.graded or 1) for n, one in zip(counts, ranking, strict=True)]
        bars = axes.barh(rows, shares, 0.46, starts, color=colour, edgecolor="white", linewidth=0.5)
        for number, bar in enumerate(bars, 1):
            if bar.get_width():
                bar.set_url(f"#{number}/{name.split()[0]}")
        shown = [
            str(n) * (share > 0.02 * len(str(n)) + 0.01)
            for n, share in zip(counts, shares, strict=True)
        ]
        ink = "white" if colour in (_SOLVED, "#d55e00", "#777777") else _INK
        axes.bar_label(bars, shown, label_type="center", fontsize=8.5, color=ink)
        starts = [start + share for start, share in zip(starts, shares, strict=True)]
    for row, one in enumerate(ranking):
        name = " ".join(_name(one, 200).split())
        name = name if len(name) <= 64 else f"{name[:30]}…{name[-33:]}"
        axes.text(0, row - 0.29, f"{row + 1}  {name}", fontsize=9.5, in_layout=False)
    axes.set(
        xlim=(0, 1),
        ylim=(len(ranking) - 0.6, -0.7),
        yticks=[],
        xlabel=f"Share of graded episodes ({ranking[0].leading_protocol})",
    )
    axes.spines["left"].set_visible(False)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    figure.set_size_inches(_WIDTH, 1.45 + 0.5 * len(ranking))
    keys = [Patch(color=colour, label=name) for name, (colour, _) in parts.items()]
    figure.legend(
        handles=keys, loc="outside lower left", ncols=2, handlelength=1, columnspacing=1.2
    )


def _name(one: Summary, width: int) -> str:
    name = escape_controls(formatting.title(one))[:150] + " (incomplete)" * (not one.complete)
    name += " (stand-ins)" * bool(one.stand_ins)
    return textwrap.fill(name, width, subsequent_indent="    ")
