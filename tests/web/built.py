"""The built web edition, which these tests read from disk. docs/web/build.py makes it."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SITE = ROOT / "site"


def pages(folder):
    """Return the page that each notebook in the folder must have become."""
    return [f"{folder}/{path.stem}.html" for path in sorted(ROOT.glob(f"{folder}/*.ipynb"))]


def visit(page, name):
    """Open a page, and wait for its formulas."""
    page.goto(f"{SITE.as_uri()}/{name}")
    page.evaluate("MathJax.startup.promise")
