"""An explorer as a visitor meets it, in JupyterLab or on the web."""

from unittest.mock import patch

from playwright.sync_api import expect

from covcourse.authoring.frames import recording
from covcourse.explorers.core import markup

PROJECTOR = {"width": 853, "height": 480}  # 1280 by 720 at 150% zoom.

# What the eye sees at the corners of each part must be that part: not a bar, and not nothing.
_COVERED = """(root) => [
    document.activeElement, ...root.querySelectorAll(".cov-picture, .cov-sentence"),
].filter((part) => part.checkVisibility()).filter((part) => {
    const { left, right, top, bottom } = part.getBoundingClientRect();
    const corners = [left + 5, right - 5].flatMap((x) => [[x, top + 3], [x, bottom - 3]]);
    return corners.some(([x, y]) => document.elementFromPoint(x, y) !== part);
}).map((part) => part.ariaLabel ?? part.className)"""


def find(page, name):
    return page.locator(f".cov-explorer[data-explorer={name}]")


def control(view, explorer, key):
    """Find a control as a screen reader does: by its role and its name."""
    declared = explorer.controls[key]
    role = "slider" if declared.kind == "slider" else "combobox"
    return view.get_by_role(role, name=declared.label, exact=True)


def settled(view):
    """Wait for the picture of the last move. On the web its sentence comes first."""
    expect(view).to_have_attribute("aria-busy", "false")


def expect_setting(view, explorer, setting):
    expect(view.get_by_role("status")).to_have_text(explorer.compute(**setting).sentence)
    settled(view)


def out_of_sight(view):
    """List which of the control in focus, the picture and the sentence cannot be seen whole."""
    return view.evaluate(_COVERED)


def one_step(explorer, attempt):
    """Return a key that moves a thing to try by one stop, and the setting that it reaches."""
    declared, start = explorer.controls[attempt.move], explorer.start(attempt)
    back, on = (
        ("ArrowLeft", "ArrowRight") if declared.kind == "slider" else ("ArrowUp", "ArrowDown")
    )
    position = list(declared.stops).index(start[attempt.move])
    if position + 1 < len(declared.stops):
        return on, start | {attempt.move: declared.stops[position + 1]}
    return back, start | {attempt.move: declared.stops[position - 1]}


def write_page(explorer, folder):
    """Write a bare web page with just the frames that `try_everything` visits. All take long."""
    every = recording.settings(explorer)
    visited = [every[0], *(explorer.start(attempt) for attempt in explorer.tries)]
    visited += [one_step(explorer, attempt)[1] for attempt in explorer.tries]
    assert all(setting in every for setting in visited)
    with patch.object(recording, "settings", return_value=visited):
        view = recording.record(explorer, folder / "frames", "frames")
    (path := folder / "page.html").write_text(
        "<!doctype html><meta charset=utf-8>"
        f"<style>{markup.asset('explorer.css', 'web.css')}</style>"
        f"<script>{markup.asset('view.js', 'web.js')}</script>{view}",
        "utf-8",
    )
    return path


def try_everything(view, explorer):
    """Press each button, move its control by a key, and see all that matters on the screen."""
    for number, attempt in enumerate(explorer.tries, 1):
        view.get_by_role("button", name=f"Try {number}").click()
        expect(control(view, explorer, attempt.move)).to_be_focused()
        expect_setting(view, explorer, explorer.start(attempt))
        key, setting = one_step(explorer, attempt)
        view.page.keyboard.press(key)
        expect_setting(view, explorer, setting)
        assert not (hidden := out_of_sight(view)), (hidden, attempt.prompt)
        assert control(view, explorer, attempt.move).bounding_box()["width"] > 80
        picture = view.get_by_role("img", name=explorer.alt)
        width = explorer.canvas.image().width
        expect(view.locator("img.cov-picture")).to_have_js_property("naturalWidth", width)
        assert picture.bounding_box()["height"] > 110
