"""Time each explorer: in JupyterLab, as the same figure redrawn by `interact`, and on the web."""

import statistics
import sys
import tempfile
from pathlib import Path

import psutil
from playwright.sync_api import expect

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from browser import lab, menu, open_notebook, run_all, shown, window, write_notebook
from explorer_page import control, find, one_step, write_page

import covprior as cp
from covcourse import explorers

OURS = """
from covcourse import explorers

ours = explorers.{name}()
ours.set(**ours.start(ours.tries[{number}]))
ours
"""
# The rival builds a new figure on each move, with the same code, and leaves it to Jupyter.
RIVAL = """
import ipywidgets
from IPython.display import display
from covcourse.explorers.core import Canvas
%matplotlib inline

class Plain(Canvas):
    def live(self, artist):
        return artist

twin, key = explorers.{name}(), ours.tries[{number}].move

def rival(value):
    twin.canvas = Plain(twin.panels)
    twin.setup(twin.canvas)
    twin.move(ours.values | {{key: value}})
    display(twin.canvas.figure)

slider = ipywidgets.SelectionSlider(options=ours.controls[key].stops, value=ours.values[key])
_ = ipywidgets.interact(rival, value=slider)
"""
# Move a slider, and wait until another picture has loaded.
MOVE = """async ([area, slider, steps]) => {
    const picture = () => area.querySelector("img");
    const before = picture().src, start = performance.now();
    if (slider.type === "range") {
        slider.stepUp(steps);
        slider.dispatchEvent(new Event("input"));
    } else {
        const key = steps > 0 ? "ArrowRight" : "ArrowLeft";
        slider.dispatchEvent(new KeyboardEvent("keydown", {key}));
    }
    while (!(picture() && picture().src !== before && picture().complete)) {
        if (performance.now() - start > 9000) throw new Error("The picture did not change.");
        await new Promise(resolve => setTimeout(resolve, 1));
    }
    await picture().decode();
    return performance.now() - start;
}"""


def median_delays(page, *contenders):
    """Return, for each (area, slider, steps), the median time in ms from a move to its picture.

    They take turns, so that other work on the machine slows them alike. Each moves there and back.
    """
    delays = [[] for _ in contenders]
    for _ in range(6):
        for found, (area, slider, steps) in zip(delays, contenders, strict=True):
            slider.focus()
            handles = [area.element_handle(), slider.element_handle()]
            for sign in (1, -1):
                page.wait_for_timeout(200)
                found.append(page.evaluate(MOVE, [*handles, sign * steps]))
    return [statistics.median(found[2:]) for found in delays]


def growth(explorer, settings):
    """Return how many MiB the process grows by over 200 moves, after 20 to warm up."""
    sizes = []
    for moves in (20, 200):
        for k in range(moves):
            explorer.move(settings[k % 2])
            explorer.canvas.jpeg()
        sizes.append(psutil.Process().memory_info().rss / 2**20)
    return sizes[1] - sizes[0]


def measure(name, page, link, scratch):
    """Time the first thing to try that moves a slider."""
    explorer = getattr(explorers, name)()
    kinds = [explorer.controls[attempt.move].kind for attempt in explorer.tries]
    attempt = explorer.tries[number := kinds.index("slider")]
    key, next_setting = one_step(explorer, attempt)
    step = 1 if key == "ArrowRight" else -1

    cells = [code.format(name=name, number=number) for code in (OURS, RIVAL)]
    write_notebook(scratch / f"course/{name}.ipynb", cells)
    open_notebook(page, link, f"{name}.ipynb")
    run_all(page)
    expect(shown(page, ".jp-OutputArea img")).to_have_count(2)
    view, other = find(page, name), shown(page, ".widget-interact")
    slider, handle = control(view, explorer, attempt.move), other.locator(".noUi-handle")
    ours, rival = median_delays(page, (view, slider, step), (other, handle, step))
    menu(page, "File", "Save Notebook")

    static = page.context.browser.new_page()
    static.goto(write_page(explorer, scratch / name).as_uri())
    view = find(static, name)
    view.get_by_role("button", name=f"Try {number + 1}").click()
    [web] = median_delays(static, (view, control(view, explorer, attempt.move), step))
    static.close()
    grown = growth(explorer, [explorer.start(attempt), next_setting])
    return [ours, rival, rival / ours, web, grown]


if __name__ == "__main__":
    names = sys.argv[1:] or explorers.__all__
    with (
        tempfile.TemporaryDirectory() as scratch,
        lab(Path(scratch)) as link,
        window(height=1600) as page,
    ):
        rows = {name: measure(name, page, link, Path(scratch)) for name in names}
    print(cp.Table(["move (ms)", "interact (ms)", "ratio", "web (ms)", "growth (MiB)"], rows))
