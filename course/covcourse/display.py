"""What the lessons use to show figures, numbers and refusals."""

import traceback
from html import escape
from types import TracebackType
from typing import Any

import matplotlib as mpl
import numpy as np
from IPython.core.getipython import get_ipython
from IPython.display import display
from matplotlib.figure import Figure
from numpy.typing import ArrayLike
from scipy import stats

from covprior.plots import BLUE, GREEN, GREY, STYLE, image_tag

Look = dict[str, Any]

# What a colour means in every lesson and explorer. Use one as in ``ax.plot(x, y, **PRIOR)``.
PRIOR: Look = {"color": BLUE, "linestyle": "-"}
DATA: Look = {"color": GREY, "linestyle": ":"}
POSTERIOR: Look = {"color": GREEN, "linestyle": "-"}
TRUTH: Look = {"color": "black", "linestyle": "--", "linewidth": 1.5}


def figure(panels: int = 1, **shared: Any) -> tuple[Figure, Any]:
    """Start a figure in the course's style; like `plt.subplots(1, panels)`."""
    mpl.rcParams.update(STYLE)
    fig = Figure(figsize=(6.2 if panels == 1 else 8.6, 3.4 if panels < 3 else 3.1))
    return fig, fig.subplots(1, panels, **shared)


def show(fig: Figure, alt: str | None = None) -> None:
    """Display a figure, with a description for readers who cannot see it.

    The default description names only the titles and axes, so it gives no answer away.
    """
    if alt is None:
        texts = [(ax.get_title(), ax.get_xlabel(), ax.get_ylabel()) for ax in fig.axes]
        labels = dict.fromkeys(text for panel in texts for text in panel if text)
        alt = f"A figure. Its titles and axes read: {'; '.join(labels) or 'nothing'}."
    display({"text/html": image_tag(fig, alt), "text/plain": alt}, raw=True)


def folded(title: str, code: str) -> None:
    """Display source code or a paragraph in a fold that the reader can open."""
    body = f'<pre class="mathjax_ignore" style="white-space: pre-wrap">{escape(code)}</pre>'
    html = f"<details><summary>{escape(title)}</summary>{body}</details>"
    display({"text/html": html, "text/plain": f"{title}\n{code}"}, raw=True)


def compare(label: str, values: ArrayLike, exact: float) -> None:
    """Print the mean of simulated values, its Monte Carlo error and the exact mean."""
    print(f"{label}: simulated {estimate(values)}, exact {exact + 0.0:.4g}")


def estimate(values: ArrayLike) -> str:
    """Write the mean of independent draws with one standard error, to matching digits."""
    draws = np.asarray(values, dtype=float)
    error = stats.sem(draws)
    if error == 0:
        return f"{draws[0]:g} (the same in all {len(draws):,} draws)"
    digits = max(0, 1 - int(np.floor(np.log10(error)))) if np.isfinite(error) else 0
    return f"{draws.mean():.{digits}f} ± {error:.{digits}f}"


def _is_refusal(error: BaseException, trace: TracebackType) -> bool:
    """Recognise a missing file, or an error that our own code raised on purpose."""
    *_, (frame, _) = traceback.walk_tb(trace)
    is_ours = frame.f_globals.get("__name__", "").startswith(("covprior.", "covcourse."))
    line = traceback.extract_tb(trace)[-1].line or ""
    return isinstance(error, FileNotFoundError) or (is_ours and line.startswith("raise "))


def _show_error(
    shell: Any, kind: type, error: BaseException, trace: TracebackType, **options: Any
) -> None:
    """Show a refusal right under the learner's own line. Any other error keeps its traceback."""
    if _is_refusal(error, trace):
        last = trace
        while last.tb_next and last.tb_next.tb_frame.f_globals is shell.user_global_ns:
            last = last.tb_next
        last.tb_next = None
        error.__cause__ = None  # This also hides an error that led to it.
    shell.showtraceback((kind, error, trace), running_compiled_code=True)


if _shell := get_ipython():
    _shell.set_custom_exc((Exception,), _show_error)
