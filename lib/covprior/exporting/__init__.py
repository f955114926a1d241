"""Source code that states a prior in Stan, brms, PyMC or NumPyro."""

from ..priors.alternatives import Decov, HuangWand, InverseWishart
from ..priors.joint import JointPrior
from ..priors.lkj import LKJ
from . import targets

_WRITERS = {
    "stan": targets.stan,
    "brms": targets.brms,
    "pymc": targets.pymc,
    "numpyro": targets.numpyro,
}


def export(
    prior: JointPrior | InverseWishart | HuangWand | Decov, target: str, *, group: str = "group"
) -> str:
    r"""Write a prior, and the non-centred effects :math:`b_j = D L u_j`, as source code.

    Parameters
    ----------
    prior : JointPrior, InverseWishart, HuangWand or Decov
        A JointPrior must have an LKJ prior, independent parts and at least two effects.
        Its scales may be half-normal, half-t, half-Cauchy, exponential, gamma, inverse
        gamma or lognormal. The other three priors go to Stan only.
    target : {"stan", "brms", "pymc", "numpyro"}
    group : str
        The name of the grouping factor, which brms needs.

    Returns
    -------
    str
        For Stan, a program with the data J. For brms, R code that defines ``priors``.
        For PyMC and NumPyro, a function ``random_effects(J)`` to call inside your model.

    Raises
    ------
    ValueError
        If the prior cannot be written exactly. A nearby prior is never put in its place.

    Examples
    --------
    >>> from covprior import exponential
    >>> prior = JointPrior([exponential(mean=4)] * 2, LKJ(dim=2, eta=2))
    >>> "tau[1] ~ exponential(0.25);" in export(prior, "stan")
    True
    """
    if target not in _WRITERS:
        raise ValueError(f"target must be one of {', '.join(_WRITERS)}, not {target!r}.")
    if not isinstance(prior, JointPrior | InverseWishart | HuangWand | Decov):
        raise TypeError(f"export needs a whole prior, such as a JointPrior, not {prior!r}.")
    if prior.dim < 2:
        raise ValueError("Cannot export one effect: it has a scale prior and no correlation.")
    if not isinstance(prior, JointPrior):
        if target != "stan":
            raise ValueError(
                f"Cannot express {type(prior).__name__} in {target}. Export it to stan instead."
            )
        return targets.stan_alternative(prior)
    if not isinstance(prior.corr, LKJ):
        raise ValueError(f"Cannot express a PairwisePrior in {target}: it offers LKJ instead.")
    if not prior.independent:
        raise ValueError(
            f"Cannot express scale_dependence or corr_dependence in {target}: its separate "
            "prior statements are independent of each other."
        )
    spec = targets.Spec(tuple(prior.names or ()), prior.scales, prior.corr.eta, group)
    return _WRITERS[target](spec)
