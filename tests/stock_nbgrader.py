"""Set up a stock nbgrader course from solutions/. The peer test and a benchmark share this."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from covcourse.authoring import notebooks


def nbgrader(course, *words):
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    }
    subprocess.run(
        ["nbgrader", *words], cwd=course, env=environment, check=True, capture_output=True
    )


def release(course, numbers):
    """Make the assignment "ps" from these sheets, and return the folder of the blank ones."""
    (source := course / "source/ps").mkdir(parents=True)
    (course / "nbgrader_config.py").write_text(
        'c = get_config()\nc.CourseDirectory.course_id = "c"'
    )
    for number in numbers:
        shutil.copy(notebooks.sheet_path(number, "solutions"), source)
    nbgrader(course, "generate_assignment", "ps")
    return course / "release/ps"
