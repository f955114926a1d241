"""Drive the course in a real JupyterLab. The end-to-end test and the benchmarks share this."""

import os
import re
import shutil
import sys
import time
from contextlib import contextmanager

import nbformat
import psutil
from playwright.sync_api import expect, sync_playwright

CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
PATIENCE = 60_000  # Milliseconds.
expect.set_options(timeout=PATIENCE)


@contextmanager
def lab(scratch, *options, port=0):
    """Run `covcourse lab` on scratch/course, and yield the link that it prints.

    Port 0 is any free one. Two servers that start together can both take 8888 for free.
    """
    private = {f"JUPYTER_{name}_DIR": str(scratch / name) for name in ("CONFIG", "DATA", "RUNTIME")}
    command = [
        sys.executable,
        "-m",
        "covcourse",
        "lab",
        scratch / "course",
        "--no-browser",
        f"--port={port}",
        *options,
    ]
    with (log := scratch / "log").open("w") as out:
        server = psutil.Popen(command, stdout=out, stderr=out, env=os.environ | private)
    try:
        deadline = time.monotonic() + 90
        while not (link := re.search(r"http://127\.0\.0\.1:\d+/\S*\?token=\w+\s", log.read_text())):
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        yield link[0].strip()
    finally:
        for process in [*server.children(recursive=True), server]:
            process.kill()
        server.wait()


@contextmanager
def window(width=1300, height=1000):
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)
        yield chromium.new_page(viewport={"width": width, "height": height})
        chromium.close()


def shown(page, selector):
    """Find elements in the open notebook."""
    return page.locator(f".jp-NotebookPanel {selector}")


def open_notebook(page, link, path):
    page.goto(re.sub(r"/lab\S*\?", f"/lab/tree/{path}?reset&", link))
    return ready(page, path)


def ready(page, path):
    """Wait until a notebook is in front and has its kernel, and return its panel.

    Until then JupyterLab drops a request to run, although its indicator already says "idle".
    """
    name = path.split("/")[-1]
    expect(page.locator(".lm-TabBar-tab.jp-mod-current")).to_contain_text(name)
    panel = page.get_by_role("tabpanel", name=name)
    expect(panel.locator(".jp-Toolbar-kernelName")).to_contain_text("Python 3")
    expect(page.get_by_role("contentinfo")).to_contain_text(re.compile(r"Python 3[^|]*\| Idle"))
    return panel


def write_notebook(path, sources):
    """Write a notebook of code cells that opens without asking for a kernel."""
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=metadata), path)


def menu(page, *labels):
    page.get_by_role("menubar").get_by_text(labels[0], exact=True).click()
    for label in labels[1:]:
        page.locator(".lm-Menu").get_by_text(label, exact=True).click()


def run_all(page):
    menu(page, "Run", "Run All Cells")


def restart(page):
    menu(page, "Kernel", "Restart Kernel…")
    with page.expect_response(re.compile("/restart"), timeout=PATIENCE):
        page.get_by_role("dialog").get_by_role("button", name="Confirm").click()
    expect(page.get_by_role("contentinfo")).to_contain_text("| Idle")
