"""The benchmark's timings as tables, a chart and JSON."""

import platform
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import partial
from importlib.metadata import version
from typing import Any

from ngml.bench.measure import Timing
from ngml.bench.workload import Workload
from ngml.plots.canvas import BLUE, GREEN, ORANGE
from ngml.report.blocks import Block, Heading, Page, Plot, Table, Text, Verdict
from ngml.system.threads import cores

METHOD = (
    "Each side runs in a new process, with one thread and with all, and its best is shown. Warm is "
    "the median of repeated calls; first is the first call in that process; Octave is timed inside "
    "Octave. The lead is how many times as fast ngml is; Thr. is the number of threads. "
    "Memory is the process's peak, data and libraries included. The scripts' whole processes "
    "take turns, with all threads."
)
_BARS = 8  # workloads in one chart


@dataclass(frozen=True)
class Result:
    """A workload's timings, by side."""

    workload: Workload
    timings: dict[str, Timing]

    def ratio(self, side: str) -> float:
        """How many times as fast as that side ngml is."""
        return self.timings[side].seconds / self.timings["ngml"].seconds

    def meets(self, side: str) -> bool:
        """Say whether ngml reaches its target against that side."""
        return self.own_seconds * self.workload.targets[side] <= self.timings[side].seconds

    @property
    def own_seconds(self) -> float:
        """ngml's time, less the workload's floor."""
        floor = self.workload.floor
        return self.timings["ngml"].seconds - (self.timings[floor].seconds if floor else 0)

    @property
    def others(self) -> list[str]:
        return [
            side
            for side in self.timings
            if not side.startswith("ngml") and side != self.workload.floor
        ]


def machine() -> str:
    """Describe what the timings were taken on."""
    libraries = ", ".join(f"{name} {version(name)}" for name in ("numpy", "scipy", "numba"))
    system = f"{platform.system()} {platform.machine()}, {cores()} cores"
    return f"{system}; Python {platform.python_version()}, {libraries}"


def as_json(results: Sequence[Result]) -> dict[str, Any]:
    """Return everything measured."""
    entries = [
        {
            "name": each.workload.name,
            "title": each.workload.title,
            "seconds": {side: timing.seconds for side, timing in each.timings.items()},
            "speedup": {side: each.ratio(side) for side in each.others},
            "targets": dict(each.workload.targets),
            "met": {
                side: each.meets(side) for side in each.workload.targets if side in each.timings
            },
            "sides": {side: asdict(timing) for side, timing in each.timings.items()},
        }
        for each in results
    ]
    return {"workloads": entries, "machine": machine()}


def as_blocks(results: Sequence[Result]) -> list[Block]:
    """Return a table for each workload."""
    blocks: list[Block] = []
    for each in results:
        columns = ("Side", "Warm", "Lead", "First", "Thr.", "MB", *each.timings["ngml"].quality)
        rows = [_row(each, side) for side in each.timings]
        blocks += [Heading(f"{each.workload.name}: {each.workload.title}")]
        blocks += [Table(columns, rows, numeric=[1, 2, 3])]
        blocks += [_aim(each, side) for side in each.workload.targets if side in each.timings]
        if compiling := each.timings["ngml"].compiling:
            blocks.append(Text(f"ngml's very first call, with compilation: {duration(compiling)}."))
    return [*blocks, Heading("Method"), Text(METHOD), Text(machine())]


def as_page(results: Sequence[Result]) -> Page:
    """Return the page: the charts, then the tables."""
    compared = [each for each in results if each.others]
    charts = [
        Plot(f"speed-{i // _BARS + 1}", "Warm calls", partial(_chart, compared[i : i + _BARS]))
        for i in range(0, len(compared), _BARS)
    ]
    return Page("How fast ngml is", [*charts, *as_blocks(results)])


def duration(seconds: float) -> str:
    """Write a time with three digits."""
    unit, size = (
        ("s", 1) if seconds >= 0.9995 else ("ms", 1e-3) if seconds >= 1e-3 else ("µs", 1e-6)
    )
    return f"{seconds / size:.3g} {unit}"


def _times(ratio: float) -> str:
    return f"{ratio:,.0f}×" if ratio >= 10 else f"{ratio:.2f}×"


def _aim(result: Result, side: str) -> Verdict:
    text = f"The aim is {result.workload.targets[side]:g}× as fast as {side}"
    if floor := result.workload.floor:
        text += f", for the time above that of the {floor}: {result.own_seconds * 1000:.0f} ms"
    return Verdict(result.meets(side), f"{text}.")


def _row(result: Result, side: str) -> tuple[Any, ...]:
    timing = result.timings[side]
    lead = _times(result.ratio(side)) if side in result.others else ""
    quality = [f"{value:.6g}" for value in timing.quality.values()]
    memory = "" if timing.megabytes is None else round(timing.megabytes)
    return (
        side,
        duration(timing.seconds),
        lead,
        duration(timing.first),
        timing.threads,
        memory,
        *quality,
    )


def _chart(results: Sequence[Result], ax: Any) -> None:
    """A row for each workload, and on it a dot for ngml, Octave and the fastest peer."""
    marks = {"ngml": (BLUE, "o"), "Octave": (ORANGE, "s"), "Fastest peer": (GREEN, "D")}
    dots: dict[str, list[tuple[float, int]]] = {label: [] for label in marks}
    for row, each in enumerate(results):
        seconds = {side: each.timings[side].seconds for side in ("ngml", *each.others)}
        ax.plot([min(seconds.values()), max(seconds.values())], [row, row], color="0.85", zorder=0)
        dots["ngml"].append((seconds.pop("ngml"), row))
        if "octave" in seconds:
            dots["Octave"].append((seconds.pop("octave"), row))
        if seconds:
            dots["Fastest peer"].append((min(seconds.values()), row))
    for label, (colour, marker) in marks.items():
        if dots[label]:
            ax.scatter(*zip(*dots[label], strict=True), color=colour, marker=marker, label=label)
    ax.set_yticks(range(len(results)), [each.workload.name for each in results])
    ax.set(xscale="log", xlabel="Seconds (left is faster)", ylim=(len(results) - 0.5, -0.5))
    ax.grid(axis="x", color="0.93")
    ax.set_axisbelow(True)
