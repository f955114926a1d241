"""Fit a whole model by running the NumPyro program that `export` writes for it."""

import math
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import util
from pathlib import Path
from subprocess import list2cmdline
from typing import Any

import numpy as np

from ...support import arguments as check
from ...support.arguments import Array, Seed
from ..export import export
from ..export.spellings import suffix, term_keys
from ..gaussian.sampler import SamplingError
from ..reading.model import Model
from .columns import is_kept
from .draws import MOST_DIVERGENT, Sample, Unconverged, read_draws

CHAINS = 4
_THINNING = (2, 6)  # The steps for each draw that is kept, in the first try and in the second.


def nuts_draws(model: Model, n: int, rng: Seed, label: str = "") -> Sample:
    """Return about n draws that meet a stricter standard than a user's must."""
    if model.design is None:
        raise ValueError(
            f"Only a whole model can be fitted here. {model.left_out} Fit it in brms, and give "
            "its draws as draws=."
        )
    if model.design.response.y is None:
        raise ValueError(
            f"The data have no {model.design.response.text}, so there is nothing to fit. Add that "
            "column, or give draws=. For a study that is only planned, see `recovery`."
        )
    each = math.ceil(check.whole(n, "n", least=1000) / CHAINS)
    seed = int(np.random.default_rng(rng).integers(2**31))
    code = export(model, "numpyro")
    if util.find_spec("numpyro") is None:
        raise ImportError(
            "With no draws=, the model is fitted in NumPyro, which is not installed. To add it, "
            f"run this in a terminal, and then restart Python or the kernel:\n\n    {_install()}"
        )
    divergent = 0.0
    for thinning in _THINNING:
        accept = 0.99 if divergent > MOST_DIVERGENT else 0.9  # A higher rate means smaller steps.
        print(f"Fitting the model in NumPyro{label and ': '}{label}.", file=sys.stderr)
        draws = _run(code, program_data(model), each, accept, thinning, seed)
        try:
            return read_draws(model, draws, strict=True)
        except Unconverged as error:
            problem = str(error).partition(". ")[0]  # Its advice is for a user's own fit.
            divergent = float(np.mean(draws["diverging"]))
        print(f"{problem}.", file=sys.stderr)
    raise SamplingError(
        f"{problem}, even in a second and longer run. "
        "Check the priors with `audit`, centre and rescale the predictors, or raise n."
    )


def program_data(model: Model) -> dict[str, Any]:
    """Return what the program's `prepare` makes of the data frame that the model was read from."""
    design = model.whole
    assert design.response.y is not None
    y = design.response.y.astype(int if design.family.outcome.whole else float)
    data: dict[str, Any] = {"y": y, "trials": design.trials}
    for name, predictor in design.predictors.items():
        s, X = suffix(name), predictor.centred_X
        data[f"offset{s}"], data[f"X{s}"] = predictor.offset.values, X
        data[f"means{s}"] = (predictor.X - X).mean(axis=0)
    for term, key in zip(model.terms, term_keys(model), strict=True):
        data |= {f"Z_{key}": term.Z, f"group_{key}": term.index, f"J_{key}": len(term.labels)}
    return data


@contextmanager
def _double_precision() -> Iterator[None]:
    """Do the work of `jax.enable_x64`, which JAX lacks before 0.8, as on Colab."""
    import jax

    before = jax.config.jax_enable_x64
    jax.config.update("jax_enable_x64", True)
    try:
        yield
    finally:
        jax.config.update("jax_enable_x64", before)


def _run(
    code: str, data: dict[str, Any], each: int, accept: float, thinning: int, seed: int
) -> dict[str, Array]:
    import jax
    from numpyro import handlers, infer

    def is_bulky(site: dict[str, Any]) -> bool:
        return site["type"] == "deterministic" and not is_kept(site["name"])

    with _double_precision():
        exec(code, program := {})  # type: ignore[var-annotated]
        lean = handlers.block(lambda: program["model"](data), hide_fn=is_bulky)
        chains = infer.MCMC(
            infer.NUTS(lean, target_accept_prob=accept),
            num_warmup=1000,
            num_samples=each * thinning,
            thinning=thinning,
            num_chains=CHAINS,
            chain_method="sequential",
        )
        chains.run(jax.random.key(seed))
        found = chains.get_samples(group_by_chain=True) | chains.get_extra_fields(True)
        return {name: np.asarray(x) for name, x in found.items() if is_kept(name)}


def _install() -> str:
    """Name the command for this Python. The project is not on PyPI, so pip is given NumPyro."""
    prefix = Path(sys.prefix)
    python = "py" if sys.platform == "win32" else "python3"
    if (prefix / "installed.txt").exists():  # The stamp of start.py.
        return f"{python} {_quoted(prefix.parent / 'start.py')} add-fit"
    if util.find_spec("pip") is None:
        return f"uv pip install --python {_quoted(sys.executable)} numpyro"
    return f"{_quoted(sys.executable)} -m pip install numpyro"


def _quoted(path: object) -> str:
    return list2cmdline([str(path)]) if sys.platform == "win32" else shlex.quote(str(path))
