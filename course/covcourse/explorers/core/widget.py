"""An explorer in a running notebook. The page asks for a setting, and Python answers."""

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
        self.on_msg(self._answer)
        self.refresh()

    def refresh(self, answers: str = "", refusal: str = "") -> None:
        """Send the page the explorer's state, in answer to the request with this id."""
        explorer = self._explorer
        self.frame = {
            "answers": answers,
            "refusal": refusal,
            "values": explorer.written(explorer.values),
            "sentence": explorer.result.sentence,
            "code": explorer.result.code,
            "jpeg": explorer.canvas.jpeg(),
        }

    def _answer(self, widget: Any, request: dict[str, Any], buffers: Any) -> None:
        try:
            self._explorer.move(request["changes"])
        except Refused as refusal:
            self.refresh(request["id"], str(refusal))
        except Exception as error:  # A widget's errors are otherwise shown nowhere.
            self.refresh(request["id"], f"{type(error).__name__}: {error}")
            raise
        else:
            self.refresh(request["id"])
