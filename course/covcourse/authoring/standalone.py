"""A notebook that runs by itself in an empty folder, as on Colab."""

import copy
import re
from urllib.parse import urlsplit

from nbformat import NotebookNode, v4

_ARCHIVES = (".whl", ".zip", ".tar.gz")
# "name@" or "name:password@" before the host. A later "@" names a branch or a tag.
_CREDENTIALS = re.compile(r"://([^/]*|[^/]*:(?!\d+/).*)@")
_KERNEL_ADVICE = re.compile(r"(?<=^# ModuleNotFoundError\? ).*", re.M)

# A function, so that no name here can be taken for an answer. Not `%pip`, which would hand the
# source to a shell. The course comes last, so that a second run finishes an interrupted one.
# `needs` leaves out Jupyter: a host has its own, often old, and stops working if that is replaced.
_INSTALL = """\
# Run this cell first. If the course is missing, it is installed, which takes about a minute.
def install_the_course(source):
    import importlib.util, subprocess, sys

    if importlib.util.find_spec("covcourse"):
        return
    needs = "numpy>=2.0 scipy>=1.15 pandas>=2.2 arviz-stats>=0.8 matplotlib>=3.10"
    needs += " pillow>=10 anywidget>=0.9.18 jinja2>=3.1"
    for packages in (needs.split(), ["--no-deps", source]):
        command = [sys.executable, "-m", "pip", "install", "--no-input", *packages]
        pip = subprocess.run(command, capture_output=True, text=True, errors="replace")
        if pip.returncode:
            raise RuntimeError("The course could not be installed.\\n" + pip.stderr)
    importlib.invalidate_caches()


install_the_course({source!r})"""
_COPY_DATA = """

from covcourse.material import copy_data

copy_data()  # The lessons' files, into the folder data/."""


def install_source(typed: str) -> str:
    """Return a git address or a wheel as pip wants it, or raise `ValueError`.

    No message repeats what was typed, since that may hold a secret.
    """
    source = typed.strip()
    address = urlsplit(source)
    if _CREDENTIALS.search(source) or address.query:
        raise ValueError(
            "--install is written into every notebook, so it must hold no password or token. "
            'Give a public https address, with no "name@" before the host and no "?" after it.'
        )
    scheme = address.scheme.removeprefix("git+")
    is_address = bool(scheme in ("https", "http") and address.netloc) or scheme == "file"
    is_wheel = source.endswith(".whl") and "://" not in source and not source.startswith("-")
    if not source.isprintable() or not (is_wheel or (is_address and " " not in source)):
        raise ValueError(
            "--install takes the https address of the course's git repository, or the address "
            "or path of a wheel (.whl). The course is not on PyPI, so its name will not do."
        )
    if is_wheel or address.scheme != scheme or address.path.endswith(_ARCHIVES):
        return source
    return f"git+{source}"


def standing_alone(notebook: NotebookNode, source: str | None) -> NotebookNode:
    """Return the notebook with a first cell that installs the course, if there is a source."""
    if source is None:
        return notebook
    notebook = copy.deepcopy(notebook)
    first = _INSTALL.format(source=install_source(source))
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    if any(re.search(r"""["']data[/"']""", cell.source) for cell in code):
        first += _COPY_DATA
    for cell in code:
        cell.source = _KERNEL_ADVICE.sub("Run the cell at the very top first.", cell.source)
    notebook.cells.insert(0, v4.new_code_cell(first, id="install"))
    return notebook
