"""The posterior under each of several priors."""

from collections.abc import Mapping
from typing import Any

from ..priors.naming import WholePrior, rearranged, shared_names
from .posterior import Posterior, posterior
from .smc import SamplingError


def posteriors(priors: Mapping[str, Any], **arguments: Any) -> dict[str, Posterior]:
    """Fit the same data under each prior, all with the same names for their effects."""
    if not isinstance(priors, Mapping):
        raise TypeError(f'priors must look like {{"LKJ(1)": prior, ...}}, not {priors!r}.')
    names, fits = shared_names(list(priors.values())), {}
    for label, prior in priors.items():
        if isinstance(prior, WholePrior):
            prior = rearranged(prior, range(len(names)), names)
        try:
            fits[str(label)] = posterior(prior, **arguments)
        except (SamplingError, TypeError, ValueError) as error:
            raise type(error)(f"With the prior {label!r}: {error}") from None
    return fits
