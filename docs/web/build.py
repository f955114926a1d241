"""Build the web edition into site/. It needs the `web` extra, and npm to fetch MathJax."""

import argparse
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

import contents
import files
import hosting
import pages
from bs4 import BeautifulSoup
from sphinx.cmd.build import build_main

from covcourse.authoring import notebooks

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
SITE = ROOT / "site"
MATHJAX = "mathjax@3.2.2"


def gather(project: Path, source: Path, repository: hosting.Repository | None) -> None:
    """Lay the pages out as in the repository, so that their links hold."""
    for folder in ("lessons", "exercises", "docs"):
        shutil.copytree(project / folder, source / folder, ignore=shutil.ignore_patterns("web"))
    for page in (*project.glob("*.md"), HERE / "reference.rst"):
        shutil.copy(page, source)
    shutil.copytree(project / "docs/web/static", source / "static")
    for name in ("index.md", "download.md"):
        text = pages.TEMPLATES.get_template(name).render(
            repository=repository,
            parts=contents.lessons(source),
            references=contents.references(source),
            running=contents.RUNNING,
        )
        (source / name).write_text(text, "utf-8")
    for folder, as_page in [("lessons", pages.lesson), ("exercises", pages.sheet)]:
        for path in source.glob(f"{folder}/*.ipynb"):
            path.write_text(notebooks.text(as_page(path, repository)), "utf-8")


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


def broken_links() -> Iterator[str]:
    """Yield each internal link that leads to no file, or to no anchor in it."""
    paths = [path for path in SITE.rglob("*.html") if "_static" not in path.parts]
    tags = {path: BeautifulSoup(path.read_bytes(), "html.parser").find_all() for path in paths}
    anchors = {path: {"", *(tag.get("id") for tag in tags[path])} for path in paths}
    for path in paths:
        links = [
            urlsplit(tag[key]) for tag in tags[path] for key in ("href", "src") if tag.get(key)
        ]
        for link in (link for link in links if not link.scheme):
            target = (path.parent / unquote(link.path)).resolve() if link.path else path
            lacks_anchor = target in anchors and unquote(link.fragment) not in anchors[target]
            if lacks_anchor or not target.exists():
                yield f"Broken link in {path.relative_to(SITE)}: {link.geturl()}"


def build(scratch: Path, repository: hosting.Repository | None) -> Path:
    """Build the site inside the scratch folder, and return where it is."""
    project, source, site = scratch / "covcourse", scratch / "source", scratch / "site"
    for name in files.copy_own(ROOT, project):
        print(f"Left out, since git does not track it: {name}")
    shutil.make_archive(str(site / project.name), "zip", scratch, project.name)
    if repository:
        hosting.write_notebooks(repository, project, site / "notebooks")
    gather(project, source, repository)
    add_mathjax(scratch, source / "static")
    options = ["-q", "-W", "-c", HERE, "-d", scratch / "cache"]
    options += ["-D", f"html_static_path={source / 'static'}", source, site]
    if build_main(list(map(str, options))):
        sys.exit("Sphinx reported problems; see above.")
    return site


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repository", help="its address on GitHub (default: the clone's origin)")
    repository = hosting.find(ROOT, parser.parse_args().repository)
    with tempfile.TemporaryDirectory() as name:
        built = build(Path(name), repository)
        shutil.rmtree(SITE, ignore_errors=True)
        shutil.move(built, SITE)
    if broken := list(broken_links()):
        sys.exit("\n".join(broken))
    links = f"links to {repository.url}" if repository else "no links to Colab or Binder"
    print(f"Built site/index.html, with {links}")
