"""An explorer's pictures and sentences, written ahead of time for a page with no Python."""

import ast
import contextlib
import io
import itertools
import json
import math
from html import escape
from pathlib import Path
from typing import Any

import numpy as np
from PIL.Image import Image

from ...explorers.core import Canvas, Explorer, Refused, markup
from .. import notebooks

MOST_SETTINGS = 500
# With 31 shades of each primary in place of 256, a frame looks the same and is a third smaller.
_SHADES = [round(8.5 * round(shade / 8.5)) for shade in range(256)] * 3
_SWEEPS_ONLY = "On this page only that one moves; in the notebook they all do."


def is_small(explorer: Explorer) -> bool:
    """Say whether the page gets every setting, and not just the things to try."""
    return math.prod(len(control.stops) for control in explorer.controls.values()) <= MOST_SETTINGS


def settings(explorer: Explorer) -> list[dict[str, Any]]:
    """Return the settings that the page can show. It opens on the first."""
    controls = explorer.controls
    if is_small(explorer):
        every = itertools.product(*(control.stops for control in controls.values()))
        return [explorer.values, *(dict(zip(controls, values, strict=True)) for values in every)]
    sweeps = [setting for attempt in explorer.tries for setting in explorer.settings(attempt)]
    return [explorer.start(explorer.tries[0]), *sweeps]


def record(explorer: Explorer, folder: Path, link: str) -> str:
    """Write the frames into `folder`, and return the HTML for a page that has it at `link`."""
    folder.mkdir(parents=True, exist_ok=True)
    wanted = settings(explorer)
    frames: dict[str, dict[str, Any]] = {}
    for key, setting in {"|".join(explorer.written(s).values()): s for s in wanted}.items():
        frames[key] = _frame(explorer, setting, folder / f"{len(frames)}.webp")
    explorer.move(wanted[0])
    small = is_small(explorer)
    film = {"small": small, "opening": explorer.written(wanted[0]), "frames": frames}
    # A script, since a page opened from disk may not fetch a data file.
    (folder / "frames.js").write_text(f"playExplorer({json.dumps(film)});\n", "utf-8")
    note = "" if small else _SWEEPS_ONLY
    view = markup.moving(explorer, typing=False, source=f"{link}/0.webp", note=note)
    script = f'<script defer src="{escape(link)}/frames.js"></script>'
    return f'<div class="cov-waiting">{view}{script}</div>'


def _frame(explorer: Explorer, setting: dict[str, Any], path: Path) -> dict[str, Any]:
    try:
        explorer.move(setting)
    except Refused as refusal:
        return {"refusal": str(refusal)}
    image, result = explorer.canvas.image().point(_SHADES), explorer.result
    image.save(path, lossless=True, method=1, quality=0)
    frame = {"file": path.name, "sentence": result.sentence, "code": result.code}
    return frame | _cuts(explorer.canvas, image)


def _cuts(canvas: Canvas, image: Image) -> dict[str, int]:
    """Return where a phone cuts the picture, to put its last panel below the others.

    `head` is the height of a legend that spans the panels. Below it, `cut` is the middle of
    the widest blank strip between the last two panels, or the picture's width if there is none.
    """
    whole = {"head": 0, "cut": image.width}
    if len(canvas.axes) == 1:
        return whole
    bottoms = [legend.get_window_extent().y0 for legend in canvas.figure.legends]
    head = round(image.height - min(bottoms, default=image.height))
    left, right = round(canvas.axes[-2].bbox.x1), round(canvas.axes[-1].bbox.x0)
    between = np.asarray(image.crop((left, head, right, image.height)))
    blank = left + np.flatnonzero(between.min(axis=(0, 2)) == 255)
    widest = max(np.split(blank, np.flatnonzero(np.diff(blank) > 1) + 1), key=len)
    return {"head": head, "cut": int(widest.mean())} if widest.size else whole


def record_cell(path: Path, number: int, folder: Path, link: str) -> str:
    """Record the explorer that a notebook's cell ends with."""
    cells = notebooks.read(path).cells[: number + 1]
    *above, own = (ast.parse(cell.source) for cell in cells if cell.cell_type == "code")
    *steps, last = own.body
    if not isinstance(last, ast.Expr):
        raise ValueError(f"In {path.name}, cell {number} must end with its explorer.")
    if _needs_others(own):
        steps = [step for cell in above for step in cell.body] + steps
    names: dict[str, Any] = {}
    with contextlib.chdir(path.parent), contextlib.redirect_stdout(io.StringIO()):
        exec(compile(ast.Module(steps, []), path.name, "exec"), names)
        explorer = eval(compile(ast.Expression(last.value), path.name, "eval"), names)
    return record(explorer, folder, link)


def _needs_others(cell: ast.Module) -> bool:
    """Say whether a cell uses a name that it neither imports nor assigns."""
    nodes = list(ast.walk(cell))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    own = {node.asname or node.name for node in nodes if isinstance(node, ast.alias)}
    own |= {node.id for node in names if isinstance(node.ctx, ast.Store)}
    return any(node.id not in own for node in names)
