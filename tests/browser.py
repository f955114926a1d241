"""Drive the course in a real JupyterLab. The end-to-end test and the benchmarks share this."""

import os
import re
import shutil
import sys
import time
from contextlib import contextmanager, suppress

import nbformat
import psutil
from playwright.sync_api import expect, sync_playwright

CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
expect.set_options(timeout=60_000)


@contextmanager
def lab(scratch, *options):
    """Run `covcourse lab` on scratch/course, and yield the link that it prints."""
    private = {f"JUPYTER_{name}_DIR": str(scratch / name) for name in ("CONFIG", "DATA", "RUNTIME")}
    command = [
        sys.executable,
        "-m",
        "covcourse",
        "lab",
        scratch / "course",
        "--no-browser",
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
    expect(page.get_by_role("contentinfo")).to_contain_text("| Idle")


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
    """Run the notebook in front. JupyterLab drops that request while it is still connecting."""
    prompt = page.locator(".jp-NotebookPanel:visible .jp-CodeCell .jp-InputPrompt").first
    for _ in range(20):
        menu(page, "Run", "Run All Cells")
        with suppress(AssertionError):
            expect(prompt).to_have_text(re.compile(r"[*\d]"), timeout=3000)
            return
    raise AssertionError("The notebook did not start to run.")
