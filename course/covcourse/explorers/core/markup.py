"""An explorer as HTML: moving, in a notebook and on the web alike, or still."""

import io
from pathlib import Path
from typing import Any

import jinja2

from covprior.plots import image_tag

ASSETS = Path(__file__).with_name("assets")
_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(ASSETS),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def asset(*names: str) -> str:
    """Return the text of these scripts or style sheets, one after another."""
    return "\n".join((ASSETS / name).read_text("utf-8") for name in names)


def still(explorer: Any) -> str:
    """Return the picture, its setting, its sentence and the things to try, with no script."""
    explorer.canvas.image().save(png := io.BytesIO(), format="png")
    picture = image_tag(png.getvalue(), explorer.alt)
    setting = "; ".join(
        f"{control.label} = {control.write(explorer.values[name])}"
        for name, control in explorer.controls.items()
        if control.in_use(explorer.values)
    )
    return _render("still.html", explorer, picture=picture, setting=setting)


def moving(explorer: Any, *, typing: bool, source: str = "", note: str = "") -> str:
    """Return the markup that view.js brings to life. With `typing`, numbers can be typed."""
    size = explorer.canvas.figure.bbox.size.round().astype(int)
    return _render("moving.html", explorer, typing=typing, source=source, note=note, size=size)


def _render(template: str, explorer: Any, **more: Any) -> str:
    name = type(explorer).__name__
    return _TEMPLATES.get_template(template).render(explorer=explorer, name=name, **more)
