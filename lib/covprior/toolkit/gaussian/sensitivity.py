"""The posterior under each of several priors."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from ...priors.naming import WholePrior, rearranged, shared_names
from ..models.arrays import whole_prior
from .posterior import Posterior, sample_posterior
from .smc import SamplingError


def posteriors(priors: Any, **arguments: Any) -> dict[str, Posterior]:
    """Fit the same data under each prior, all with the same names for their effects."""
    if not isinstance(priors, Mapping):
        raise TypeError(f'priors must look like {{"LKJ(1)": prior, ...}}, not {priors!r}.')
    priors = {label: whole_prior(prior) for label, prior in priors.items()}
    names, fits = shared_names(list(priors.values())), {}
    for label, prior in priors.items():
        if isinstance(prior, WholePrior):
            prior = rearranged(prior, range(len(names)), names)
        with about(label):
            fits[str(label)] = sample_posterior(prior, **arguments)
    return fits


@contextmanager
def about(label: object) -> Iterator[None]:
    """Say in any error which prior it concerns."""
    try:
        yield
    except (SamplingError, TypeError, ValueError) as error:
        raise type(error)(f"With the prior {label!r}: {error}") from None
