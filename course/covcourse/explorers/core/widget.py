"""An explorer in a running notebook. The page asks for a setting, and Python answers."""

import base64
from typing import Any

import anywidget
import traitlets

from . import markup
from .controls import Refused


class Widget(anywidget.AnyWidget):
    """The live view. `frame` holds all that a move changes, so that it arrives together."""

    _esm = markup.asset("view.js", "notebook.js")
    _css = markup.asset("explorer.css")
    html = traitlets.Unicode().tag(sync=True)
    frame = traitlets.Any().tag(sync=True)

    def __init__(self, explorer: Any) -> None:
        super().__init__(html=markup.moving(explorer, typing=True))
        self._explorer = explorer
        self.on_msg(lambda _, request, buffers: self._answer(request["id"], request["changes"]))
        self.catch_up()

    def catch_up(self) -> None:
        """Put the controls on the page where the explorer has them."""
        # Values that have no picture yet. To move an interval from 0.3-0.7 to 0.8-1.2, a learner
        # passes through 0.8-0.7. The 0.8 must then wait for the 1.2.
        self._waiting: dict[str, Any] = {}
        self._refresh()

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
        explorer = self._explorer
        picture = base64.b64encode(explorer.canvas.jpeg()).decode()
        if self._waiting:
            refusal += " The picture shows the last setting that worked."
        self.frame = {
            "values": explorer.written(explorer.values | self._waiting),
            "sentence": explorer.result.sentence,
            "code": "" if self._waiting else explorer.result.code,
            "source": f"data:image/jpeg;base64,{picture}",
            "answers": answers,
            "refusal": refusal,
        }
