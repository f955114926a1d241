"""Drive the course in a real JupyterLab. The end-to-end test and the benchmarks share this."""

import os
import re
import shutil
import socket
import sys
from contextlib import contextmanager, suppress

import nbformat
import psutil
from playwright.sync_api import expect, sync_playwright
from waiting import wait_for

CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
PATIENCE = 120_000  # Milliseconds. Only a failure waits this long.
expect.set_options(timeout=PATIENCE)


@contextmanager
def lab(scratch, *options, port=0):
    """Run `covcourse lab` on scratch/course, and yield the link that it prints once that works.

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

    def working_link():
        assert server.poll() is None, log.read_text()
        link = re.search(r"http://127\.0\.0\.1:(\d+)/\S*\?token=\w+(?=\s)", log.read_text())
        return link and listens(int(link[1])) and link[0]  # Jupyter prints before it listens.

    try:
        yield wait_for(working_link)
    finally:
        stop(server)


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def stop(server):
    """End a server and all that it started, of which some may be ending by themselves."""
    if server.poll() is None:
        for process in [*server.children(recursive=True), server]:
            with suppress(psutil.NoSuchProcess):
                process.kill()
    server.wait()


@contextmanager
def window(width=1300, height=1000):
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)
        page = chromium.new_page(viewport={"width": width, "height": height})
        page.set_default_timeout(PATIENCE)
        yield page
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
    with page.expect_response(re.compile("/restart")):
        page.get_by_role("dialog").get_by_role("button", name="Confirm").click()
    expect(page.get_by_role("contentinfo")).to_contain_text("| Idle")
