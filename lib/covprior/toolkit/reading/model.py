"""A mixed model: its formula, its rows and a prior for every parameter."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Self

from ...support.report import Heading, as_html
from ...support.table import Table
from ..models.specification import Specification
from ..models.wording import is_moved, methods, overview, prior_words, shown


class Model(Specification):
    r"""A mixed model with its priors, from a formula and a data frame.

    Row i belongs to group :math:`j_t(i)` of each term t. Each parameter that has a formula,
    the mean above all, has the linear predictor

    .. math:: \text{offset}_i + x_i^\mathsf{T} \beta + \sum_t z_{ti}^\mathsf{T} b_{t, j_t(i)},
        \qquad b_{tj} \sim N(0, \Sigma_t).

    Parameters
    ----------
    formula : str
        As in lme4 and brms, such as ``"rt ~ a * b + (1 + a | subject) + (1 | item)"`` or
        ``"bf(rt ~ a + (1 | p | subject), sigma ~ 1 + (1 | p | subject))"``.
    data : data frame, or mapping of columns
        The rows of the study. The outcome's column may be absent. In the formula, put
        backticks around a name with spaces.
    family : str
        gaussian, lognormal, shifted_lognormal, bernoulli, binomial, poisson, negbinomial,
        zero_inflated_poisson, zero_inflated_negbinomial or cumulative. For a probit link,
        write ``'bernoulli("probit")'``.
    beta : mapping
        A number or a frozen SciPy distribution for each fixed effect, named as brms names
        it: ``"Intercept"``, ``"days"``, ``"sigma_Intercept"``. An intercept is the one at
        predictors of zero.
    effects : mapping
        For each group, a prior on its covariance matrix; a scale prior will do for one
        effect. A group with several terms takes a list, in the formula's order.
    brms_prior : str, optional
        All priors as R text, in place of the other arguments. See `from_brms`.
    **parameters
        A number or a prior for each of the family's parameters that has no formula:
        `sigma`, `shape`, `zi` or `ndt`. An ordinal model takes `thresholds`: one prior for
        them all, or a list of priors or of numbers.

    Attributes
    ----------
    beta, parameters : mapping
        The prior of each coefficient, and of each of the family's parameters.
    terms : tuple of Term
        One for each covariance matrix, with its `group`, `names` and `prior`.
    unknowns : tuple
        All that has a prior, each with its `name` in brms, its `kind` and its `prior`.
    centred : bool
        Whether the intercept's prior is for predictors at their means, as in brms.
    left_out : str
        Why `from_brms` read only the covariance priors; empty for a whole model.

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
        family: str | None = None,
        beta: Mapping[str, Any] | None = None,
        effects: Mapping[str, Any] | None = None,
        brms_prior: str | None = None,
        **parameters: Any,
    ) -> None:
        from .pasted import pasted_model  # pandas loads only now.
        from .stated import stated_model

        if "prior" in parameters:
            raise TypeError("For priors as R text, use Model.from_brms(formula, data, prior=...).")
        if brms_prior is None:
            read = stated_model(formula, data, family, beta, effects, parameters)
        elif beta is None and effects is None and not parameters:
            read = pasted_model(formula, data, family, brms_prior)
        else:
            raise TypeError("Give the priors either as R text or in Python, not both.")
        vars(self).update(vars(read))

    @classmethod
    def from_brms(
        cls, formula: str, data: Any, *, family: str | None = None, prior: str | None = None
    ) -> Self:
        r"""Build the model that ``brm`` would fit, from its arguments as they were written.

        As in brms, a prior of class Intercept is on :math:`\beta_0 + \bar x^\mathsf{T} \beta`,
        the intercept with the fixed predictors at their means, unless the formula has
        ``0 + Intercept`` or ``center = FALSE``. Priors on scales are cut off at zero.

        Parameters
        ----------
        formula, data
            As for `Model`.
        family : str, optional
            Any family of brms. Unless the formula names one, it is gaussian by default.
        prior : str, optional
            R text: ``prior(...)`` or ``set_prior(...)`` calls, joined by ``c()`` or ``+``.
            It is read, never run. What it leaves out gets the default of brms 2.23.

        Examples
        --------
        >>> from covprior import sleepstudy
        >>> model = Model.from_brms("reaction ~ days + (days | subject)", sleepstudy()._asdict(),
        ...                         prior="prior(lkj(2), class = cor)")
        >>> model.beta["days"], model.terms[0].prior.corr
        (flat, LKJ(dim=2, eta=2))
        """
        return cls(formula, data, family=family, brms_prior="" if prior is None else prior)

    def priors(self) -> Table:
        """Tabulate every parameter's prior, and say which are brms's defaults."""
        rows = {}
        for one in shown(self):
            label = f"{one.name}, at the predictors' means" if is_moved(one, self) else one.name
            rows[label] = [prior_words(one, self), "brms default" if one.default else "given"]
        return Table(["prior", "source"], rows)

    def methods(self, sensitivity: Any = None) -> str:
        """Write a paragraph and a table of priors for a paper.

        Parameters
        ----------
        sensitivity : Sensitivity, optional
            The result of `sensitivity` for this model. A second paragraph then reports it.
        """
        return methods(self, sensitivity)

    def __repr__(self) -> str:
        return "\n".join([self.formula, *overview(self), repr(self.priors())])

    def _repr_html_(self) -> str:
        return as_html([Heading(self.formula), *overview(self), self.priors()])
