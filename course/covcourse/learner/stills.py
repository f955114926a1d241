"""Save an explorer as its still picture, since its widget does not outlive the kernel."""

from typing import Any

_WIDGET = "application/vnd.jupyter.widget-view+json"


def keep_stills(model: dict[str, Any], **context: Any) -> None:
    """Drop the explorers' widgets from a notebook that Jupyter's server is about to save.

    Reopened after a restart, a saved widget shows only "model not found".
    """
    if model["type"] != "notebook":
        return
    for cell in model["content"]["cells"]:
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            if "cov-explorer" in "".join(data.get("text/html", "")):
                data.pop(_WIDGET, None)
