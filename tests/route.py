"""The code and the printouts of docs/route.md, by section."""

import re
from pathlib import Path

PAGE = (Path(__file__).parents[1] / "docs/route.md").read_text("utf-8")
SECTIONS = dict(re.findall(r"^##+ (.*?)\n(.*?)(?=^##|\Z)", PAGE, re.M | re.S))
STEPS = [title for title in SECTIONS if title[0].isdigit()]


def blocks(title, language):
    return re.findall(rf"```{language}\n(.*?)```", SECTIONS[title], re.S)


def follow(titles, names):
    for title in titles:
        for block in blocks(title, "python"):
            exec(block, names)
    return names
