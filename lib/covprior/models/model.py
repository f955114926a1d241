"""A whole mixed model: its formula, its rows and a prior for every parameter."""

from collections.abc import Mapping
from html import escape
from typing import Any, Self

from ..support.labels import FrozenMap
from ..support.table import Table
from . import assigning, wording
from .brms_priors import BrmsPriors
from .brms_text import read_priors
from .families import find_family
from .specification import Specification


class Model(Specification):
    r"""A mixed model with its priors, from a formula and a data frame.

    Row i belongs to group :math:`j_t(i)` of each term t. Its linear predictor is

    .. math:: \text{offset}_i + x_i^\mathsf{T} \beta + \sum_t z_{ti}^\mathsf{T} b_{t, j_t(i)},
        \qquad b_{tj} \sim N(0, \Sigma_t).

    Parameters
    ----------
    formula : str
        As in lme4 and brms, such as ``"rt ~ a * b + (1 + a | subject) + (1 | item)"``.
    data : data frame, or mapping of columns
        The rows of the study. The outcome's column may be absent.
    family : {"gaussian", "lognormal", "bernoulli", "binomial", "poisson", "negbinomial"}
        With brms's default link.
    beta : mapping
        A number or a frozen SciPy distribution for each fixed effect, named as brms
        names it. The intercept is the one at predictors of zero.
    effects : mapping
        For each group, a prior on its covariance matrix; a scale prior will do for one
        effect. A group with several terms takes a list, in the formula's order.
    sigma, shape : float or scale prior
        The residual SD of a gaussian or lognormal model; the shape of a negbinomial one.

    Attributes
    ----------
    beta : mapping
        Each coefficient's prior.
    terms : tuple of Term
        Each with its `group`, `names` and `prior`.
    centred : bool
        Whether the intercept's prior is for predictors at their means, as in brms.

    Examples
    --------
    >>> from covprior import half_normal
    >>> rows = {"x": [0, 1, 0, 1], "g": ["a", "a", "b", "b"]}
    >>> model = Model("y ~ x + (1 | g)", rows, family="poisson",
    ...               beta={"Intercept": 1, "x": 0.5}, effects={"g": half_normal(0.3)})
    >>> model.terms
    ((Intercept | g),)
    """

    def __init__(
        self,
        formula: str,
        data: Any,
        *,
        family: str,
        beta: Mapping[str, Any] | None = None,
        effects: Mapping[str, Any] | None = None,
        sigma: Any = None,
        shape: Any = None,
    ) -> None:
        from .building import build_design  # pandas and formulaic load only now.

        record = find_family(family)
        design = build_design(formula, data, record)
        super().__init__(
            formula=" ".join(formula.split()),
            family=record.name,
            design=design,
            beta=FrozenMap(assigning.coefficients(beta, design.X.names)),
            terms=assigning.terms(effects, design.groupings),
            dispersion=assigning.dispersion(record, sigma=sigma, shape=shape),
        )
        if record.dispersion and self.dispersion is None:
            raise ValueError(
                f"A {record.name} model needs {record.dispersion}=..., a number or a prior such "
                "as cp.half_normal(...)."
            )

    @classmethod
    def from_brms(cls, formula: str, data: Any, *, family: str, prior: str = "") -> Self:
        r"""Build the model that ``brm`` would fit.

        As in brms, a prior of class Intercept is on :math:`\beta_0 + \bar x^\mathsf{T} \beta`,
        the intercept with the fixed predictors at their means, unless the formula has
        ``0 + Intercept``. Priors on scales are cut off at zero.

        Parameters
        ----------
        formula, data, family
            As for `Model`.
        prior : str
            R text: ``prior(...)`` or ``set_prior(...)`` calls, joined by ``c()`` or ``+``.
            It is read, never run. What it leaves out gets the default of brms 2.23.

        Examples
        --------
        >>> from covprior import sleepstudy
        >>> model = Model.from_brms("reaction ~ days + (days | subject)", sleepstudy()._asdict(),
        ...                         family="gaussian", prior="prior(lkj(2), class = cor)")
        >>> model.beta["Intercept"].args, model.beta["days"], model.terms[0].prior.corr
        ((3, 288.7, 59.3), flat, LKJ(dim=2, eta=2))
        """
        from .building import build_design

        record = find_family(family)
        design = build_design(formula, data, record)
        priors = BrmsPriors(read_priors(prior), design, record)
        model = cls.__new__(cls)
        Specification.__init__(
            model,
            formula=" ".join(formula.split()),
            family=record.name,
            design=design,
            beta=FrozenMap(priors.beta()),
            terms=assigning.terms(priors.effects(), design.groupings),
            dispersion=priors.dispersion(),
            centred=design.intercept,
            defaults=frozenset(priors.defaults),
        )
        return model

    def priors(self) -> Table:
        """Tabulate every parameter's prior, and say which are brms's defaults."""
        return wording.prior_table(self)

    def methods(self) -> str:
        """Write a paragraph for a paper, from which a reader could rebuild the prior."""
        return wording.methods(self)

    def __repr__(self) -> str:
        return f"{self.formula}\n{wording.size(self)}\n{self.priors()!r}"

    def _repr_html_(self) -> str:
        return (
            f'<p class="tex2jax_ignore mathjax_ignore"><code>{escape(self.formula)}</code><br>'
            f"{escape(wording.size(self))}</p>{self.priors()._repr_html_()}"
        )
