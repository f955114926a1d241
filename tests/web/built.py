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


MOVING = [
    name
    for name in pages("lessons")
    if "cov-still" in (ROOT / name).with_suffix(".ipynb").read_text("utf-8")
]

# The lowest contrast between any text in a result and the ground behind it, as WCAG defines it.
LOWEST_CONTRAST = """() => {
    const pen = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
    function light(colours) {
        for (const colour of ["white", ...colours]) {
            pen.fillStyle = colour;
            pen.fillRect(0, 0, 1, 1);
        }
        const [r, g, b] = Array.from(pen.getImageData(0, 0, 1, 1).data, (value) => value / 255)
            .map((x) => (x <= 0.04045 ? x / 12.92 : ((x + 0.055) / 1.055) ** 2.4));
        return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
    }
    const grounds = (e) =>
        (e ? [...grounds(e.parentElement), getComputedStyle(e).backgroundColor] : []);
    const hasText = (e) => [...e.childNodes].some((n) => n.nodeType === 3 && n.data.trim());
    return [...document.querySelectorAll(".cell_output *, .question *, .clearing *")]
        .filter((e) => hasText(e) && e.checkVisibility() && !e.closest("select, svg"))
        .map((e) => {
            const pair = [light(grounds(e)), light([...grounds(e), getComputedStyle(e).color])];
            return [Math.max(...pair) / Math.min(...pair), e.outerHTML.slice(0, 200)];
        }).sort((one, other) => one[0] - other[0])[0];
}"""
