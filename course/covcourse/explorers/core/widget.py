"""An explorer in a running notebook. The page asks for a setting, and Python answers."""

import base64
from contextlib import suppress
from typing import Any

import anywidget
import traitlets

from . import markup
from .controls import Refused
from .tries import Result


class Widget(anywidget.AnyWidget):
    """The live view.

    `frame` holds all that a move changes, so that it arrives together. `ahead` holds the frames
    of the likely next moves, which the page can show before Python has heard of the move.
    """

    _esm = markup.asset("view.js", "notebook.js")
    _css = markup.asset("explorer.css")
    html = traitlets.Unicode().tag(sync=True)
    frame = traitlets.Any().tag(sync=True)
    ahead = traitlets.Any(()).tag(sync=True)

    def __init__(self, explorer: Any) -> None:
        super().__init__(html=markup.moving(explorer, typing=True))
        self._explorer = explorer
        self.on_msg(self._receive)
        self.catch_up()

    def catch_up(self) -> None:
        """Put the controls on the page where the explorer has them."""
        # Values that have no picture yet. To move an interval from 0.3-0.7 to 0.8-1.2, a learner
        # passes through 0.8-0.7. The 0.8 must then wait for the 1.2.
        self._waiting: dict[str, Any] = {}
        self._refresh()

    def _receive(self, widget: Any, request: dict[str, Any], buffers: Any) -> None:
        if "around" in request:
            self._draw_around(request["around"])
        else:
            self._answer(request["id"], request["changes"])

    def _answer(self, request: str, changes: dict[str, str]) -> None:
        try:
            self._waiting |= self._explorer.read(changes)
            self._explorer.move(self._waiting)
        except Refused as refusal:
            self._refresh(request, str(refusal))
        except Exception as error:  # A widget's errors are otherwise shown nowhere.
            self._refresh(request, f"{type(error).__name__}: {error}")
            raise
        else:
            self._waiting = {}
            self._refresh(request)

    def _refresh(self, answers: str = "", refusal: str = "") -> None:
        """Send the page the explorer's state, in answer to the request with this id."""
        frame = self._frame(self._explorer.values | self._waiting, self._explorer.result)
        if self._waiting:
            refusal += " The picture shows the last setting that worked."
            frame["code"] = ""
        self.frame = frame | {"answers": answers, "refusal": refusal}

    def _draw_around(self, slider: str) -> None:
        """Send the frames of the stops on either side of a slider, and leave it where it is."""
        explorer, frames = self._explorer, []
        try:
            for stop in explorer.controls[slider].neighbours(explorer.values[slider]):
                values = explorer.values | explorer.read({slider: stop})
                with suppress(Refused):
                    result = explorer.compute(**values)
                    explorer.draw(result)
                    frames.append(self._frame(values, result))
        finally:
            explorer.draw(explorer.result)
        self.ahead = frames

    def _frame(self, values: dict[str, Any], result: Result) -> dict[str, Any]:
        """Describe a setting whose result is on the canvas."""
        picture = base64.b64encode(self._explorer.canvas.jpeg()).decode()
        return {
            "values": self._explorer.written(values),
            "sentence": result.sentence,
            "code": result.code,
            "source": f"data:image/jpeg;base64,{picture}",
        }
