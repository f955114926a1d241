"""Source code that states a model or a prior in Stan, brms, PyMC or NumPyro."""

from __future__ import annotations

from typing import Any

from ..models.arrays import whole_prior
from ..models.terms import WholePrior
from ..reading.model import Model
from . import brms, stan
from .dialects import NumPyro, PyMC
from .python import Writer

_WRITERS: dict[str, Any] = {
    "stan": stan,
    "brms": brms,
    "pymc": Writer(PyMC()),
    "numpyro": Writer(NumPyro()),
}
_LANGUAGES = {"stan": "stan", "brms": "r", "pymc": "python", "numpyro": "python"}


class Code(str):
    """Text that a notebook shows as code to copy.

    Attributes
    ----------
    data : dict or None
        For a Model's Stan program, the contents of its data block.
    """

    language = ""
    data: dict[str, Any] | None = None

    def _repr_markdown_(self) -> str:
        return f"```{self.language}\n{self}```"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))


def export(prior: Model | WholePrior, target: str, *, group: str | None = None) -> Code:
    r"""Write a model or a prior, with non-centred effects :math:`b_j = D L u_j`, as source code.

    Parameters
    ----------
    prior : Model, JointPrior, InverseWishart, HuangWand, Decov, or one scale prior
        A JointPrior must have independent parts. The three other whole priors go to Stan only.
    target : {"stan", "brms", "pymc", "numpyro"}
    group : str, optional
        For a prior: the name of its grouping factor. brms needs it. In PyMC and NumPyro
        it starts each variable's name, so that several terms can share a model.

    Returns
    -------
    str
        For a Model, a whole program. Stan's data are in the result's ``data``; brms gets
        ``fit_model(data)``; PyMC and NumPyro get ``prepare(df)``, and ``build_model(data)``
        or ``model(data)``.

        For a prior, the random effects alone: a Stan program with the data J, R code that
        defines ``priors``, or a function ``random_effects(J)`` to call inside your model.

    Raises
    ------
    ValueError
        If a prior cannot be written exactly. A nearby prior is never put in its place.

    Notes
    -----
    Numbers that you typed stand as you typed them, and computed ones have six digits. Stan
    writes _ for any sign that it does not allow in a name.

    NumPyro can cut off symmetric distributions only, and brms has one pair of bounds for each
    class. A belief with a hard edge, such as uniform(0, 1), needs a term of two effects, and
    does not go to brms. Thresholds with priors of different families go to Stan and brms.

    Examples
    --------
    >>> from covprior import LKJ, JointPrior, exponential
    >>> prior = JointPrior([exponential(mean=4)] * 2, LKJ(dim=2, eta=2))
    >>> "tau[1] ~ exponential(0.25);" in export(prior, "stan")
    True
    """
    if target not in _WRITERS:
        raise ValueError(f"target must be one of {', '.join(_WRITERS)}, not {target!r}.")
    prior = whole_prior(prior)
    if isinstance(prior, Model):
        if group is not None:
            raise TypeError("A Model's formula names its groups; leave group out.")
        code = Code(_WRITERS[target].model_code(prior))
        if target == "stan":
            code.data = stan.model_data(prior)
    elif isinstance(prior, WholePrior):
        code = Code(_WRITERS[target].prior_code(prior, group))
    else:
        raise TypeError(f"export needs a Model or a whole prior, such as a JointPrior: {prior!r}.")
    code.language = _LANGUAGES[target]
    return code
