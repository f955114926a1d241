"""A model whose scales are all multiplied by known factors, for asking "what if?"."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from ..priors.draws import Draws, Prior
from ..support.arguments import Seed
from .specification import Specification


@dataclass(frozen=True)
class _Stretched:
    prior: Prior
    factors: ArrayLike

    def sample(self, n: int, rng: Seed = None) -> Draws:
        draws = self.prior.sample(n, rng)
        return replace(draws, tau=draws.tau * np.asarray(self.factors, dtype=float))


def stretched(model: Specification, factors: Sequence[ArrayLike]) -> Specification:
    r"""Replace each scale :math:`\tau_k` by :math:`c_k \tau_k`; `factors` has each term's c."""
    pairs = zip(model.terms, factors, strict=True)
    terms = tuple(replace(term, prior=_Stretched(term.prior, c)) for term, c in pairs)
    return replace(Specification(**vars(model)), terms=terms)
