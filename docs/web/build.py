"""Build the web edition into site/. It needs the `web` extra, and npm to fetch MathJax."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import SplitResult, unquote, urlsplit

import download
from sheets import web_sheet
from sphinx.cmd.build import build_main

from covcourse.authoring import editions, notebooks

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
SITE = ROOT / "site"
MATHJAX = "mathjax@3.2.2"


def gather(source: Path) -> None:
    """Lay the pages out as in the repository, so that their links hold. Solutions stay out."""
    for folder in ("lessons", "exercises", "docs"):
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("web", ".*"))
    for page in (*ROOT.glob("*.md"), *HERE.glob("*.md"), *HERE.glob("*.rst")):
        shutil.copy(page, source)
    shutil.copytree(HERE / "static", source / "static")
    for path in source.glob("lessons/*.ipynb"):
        path.write_text(notebooks.text(editions.web_lesson(notebooks.read(path))), "utf-8")
    for path in source.glob("exercises/*.ipynb"):
        number = path.name.partition("_")[0]
        path.write_text(notebooks.text(web_sheet(number, notebooks.read(path))), "utf-8")


def add_mathjax(scratch: Path, static: Path) -> None:
    """Put MathJax into the site, so that reading it needs no other host."""
    npm = shutil.which("npm") or sys.exit("The web edition needs npm, to fetch MathJax.")
    subprocess.run(
        [npm, "install", "--silent", "--no-audit", "--prefix", scratch, MATHJAX], check=True
    )
    package = scratch / "node_modules/mathjax"
    shutil.copytree(package / "es5/output/chtml", static / "mathjax/output/chtml")
    for name in ("es5/tex-chtml-full.js", "LICENSE"):
        shutil.copy(package / name, static / "mathjax")


class Page(HTMLParser):
    """The links and the anchors of one page."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.links: list[SplitResult] = []
        self.anchors: set[str | None] = {""}
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        """Note this tag's link and anchor."""
        values = dict(attrs)
        self.anchors.add(values.get("id"))
        self.links += [urlsplit(values[key]) for key in ("href", "src") if values.get(key)]


def broken_links() -> Iterator[str]:
    """Yield each internal link that leads to no file, or to no anchor in it."""
    pages = {path: Page(path) for path in SITE.rglob("*.html") if "_static" not in path.parts}
    for path, page in pages.items():
        for link in (link for link in page.links if not link.scheme):
            target = (path.parent / unquote(link.path)).resolve() if link.path else path
            if not target.exists() or (
                target in pages and unquote(link.fragment) not in pages[target].anchors
            ):
                yield f"Broken link in {path.relative_to(SITE)}: {link.geturl()}"


if __name__ == "__main__":
    shutil.rmtree(SITE, ignore_errors=True)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        gather(source := scratch / "source")
        add_mathjax(scratch, source / "static")
        # Build inside the scratch folder: myst-nb leaves copies of the notebooks beside its output.
        options = ["-q", "-W", "-c", HERE, "-d", scratch / "cache"]
        options += ["-D", f"html_static_path={source / 'static'}", source, scratch / "site"]
        if build_main(list(map(str, options))):
            sys.exit("Sphinx reported problems; see above.")
        shutil.move(scratch / "site", SITE)
    download.write(ROOT, SITE / "covcourse.zip")
    if broken := list(broken_links()):
        sys.exit("\n".join(broken))
    print("Built site/index.html")
