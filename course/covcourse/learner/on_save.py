"""Keep what would mislead on reopening out of the notebooks that Jupyter's server saves."""

from typing import Any

_WIDGET = "application/vnd.jupyter.widget-view+json"


def tidy(model: dict[str, Any], **context: Any) -> None:
    """Drop the explorers' widgets, and the questions and verdicts of a corrected student id.

    Reopened after a restart, a saved widget shows only "model not found". Its picture stays.
    """
    if model["type"] != "notebook":
        return
    cells = model["content"]["cells"]
    shown = [output.get("data", {}) for cell in cells for output in cell.get("outputs", [])]
    for data in shown:
        if "cov-explorer" in "".join(data.get("text/html", "")):
            data.pop(_WIDGET, None)
    if any("-set-up" in "".join(data.get("text/html", "")) for data in shown):
        from ..exercises.ownership import drop_others  # Slow to import, and only homework needs it.

        drop_others(shown)
