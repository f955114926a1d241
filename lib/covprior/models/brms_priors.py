"""Which prior brms gives each parameter: the most specific statement, or its own default."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import stats

from ..priors.joint import JointPrior
from ..priors.lkj import LKJ
from ..priors.scales import discrete, half_cauchy, half_normal, half_t
from ..priors.uncorrelated import Uncorrelated
from ..support.distributions import is_frozen, parameters
from ..support.truncated import truncated
from .brms_text import Statement
from .families import Family
from .specification import Address
from .terms import Design, Flat, Grouping

_HALVES: dict[str, Any] = {"norm": half_normal, "t": half_t, "cauchy": half_cauchy}
_MAD_TO_SD = 1.4826


class BrmsPriors:
    """The priors of one model. `defaults` collects the addresses that the text left to brms."""

    def __init__(self, statements: Sequence[Statement], design: Design, family: Family) -> None:
        self._design, self._family = design, family
        self._given: dict[Address, Statement] = {}
        self.defaults: set[Address] = set()
        known = self._addresses()
        for statement in statements:
            address = statement.kind, statement.group, statement.coef
            if (
                address not in known
                and statement.kind == "sd"
                and not statement.group
                and statement.coef
            ):
                raise ValueError(f"{statement.text} matches no parameter: a coef needs its group.")
            if address not in known:
                raise ValueError(
                    f"{statement.text} matches no parameter of this model. A prior can go to:\n"
                    + "\n".join(f"  {_spelled(one)}" for one in known)
                )
            if address in self._given:
                raise ValueError(f"Two priors go to {_spelled(address)}. Keep one.")
            if statement.coef and (statement.low, statement.high) != (None, None):
                raise ValueError(f"In {statement.text}: brms allows no lb or ub beside coef.")
            self._given[address] = statement

    def beta(self) -> dict[str, Any]:
        """Return the prior of each fixed effect."""
        return {
            name: self._prior(coefficient_address(name, self._design.intercept), -math.inf)
            for name in self._design.X.names
        }

    def effects(self) -> dict[str, list[JointPrior]]:
        """Return the priors of each group's terms."""
        priors: dict[str, list[JointPrior]] = {}
        for term in self._design.groupings:
            scales = [self._prior(("sd", term.group, name), 0) for name in term.names]
            scales = [s if is_frozen(s) else discrete([s], [1]) for s in scales]
            corr: LKJ | Uncorrelated = Uncorrelated(dim=len(scales))
            if _has_correlations(term):
                corr = LKJ(dim=len(scales), eta=self._prior(("cor", term.group, ""), 0))
            priors.setdefault(term.group, []).append(JointPrior(scales, corr))
        return priors

    def dispersion(self) -> Any:
        """Return the prior of sigma or shape, if the family has either."""
        if not self._family.dispersion:
            return None
        return self._prior((self._family.dispersion, "", ""), 0)

    def _addresses(self) -> list[Address]:
        """Everywhere that a statement may point, as `default_prior` lists it."""
        parameters = [coefficient_address(n, self._design.intercept) for n in self._design.X.names]
        for term in self._design.groupings:
            parameters += [("sd", term.group, name) for name in term.names]
            if _has_correlations(term):
                parameters.append(("cor", term.group, ""))
        if self._family.dispersion:
            parameters.append((self._family.dispersion, "", ""))
        return sorted({wider for address in parameters for wider in _widening(address)})

    def _prior(self, address: Address, floor: float) -> Any:
        """The prior and each bound come from the most specific statement that has them."""
        found = [self._given[wider] for wider in _widening(address) if wider in self._given]
        if not found:
            self.defaults.add(address)
        law = found[0].law if found else self._default(address)
        low = next((s.low for s in found if s.low is not None), floor)
        high = next((s.high for s in found if s.high is not None), math.inf)
        try:
            if low < floor or (isinstance(law, float) and floor == 0 and law <= 0):
                raise ValueError("This parameter must be above 0.")
            return _bounded(law, low, high) if is_frozen(law) else law
        except ValueError as error:
            raise ValueError(f"Cannot use {found[0].text}. {error}") from None

    def _default(self, address: Address) -> Any:
        match address[0]:
            case "b":
                return Flat()
            case "cor":
                return 1.0
            case "shape":
                return stats.invgamma(0.4, scale=0.3)
        location, scale = self._outcome_size(address)
        return stats.t(3, location if address[0] == "Intercept" else 0, scale)

    def _outcome_size(self, address: Address) -> tuple[float, float]:
        """The median and MAD of the outcome on the link scale, rounded as brms rounds them."""
        y = self._design.y
        if self._family.judges_probability:
            return 0, 2.5
        if y is None:
            raise ValueError(
                f"brms takes its default for class = {address[0]} from the outcomes, but the data "
                f"have no {self._design.outcome!r}. Add that column, or give the prior: "
                f"prior(..., class = {address[0]})."
            )
        if self._family.link == "log":
            y = np.log(np.where(y == 0, 0.1, y))
        spread = _MAD_TO_SD * stats.median_abs_deviation(y)
        location = _round_as_r(float(np.median(y))) - float(self._design.offset.mean())
        return location, max(2.5, _round_as_r(float(spread)))


def coefficient_address(name: str, centred: bool) -> Address:
    """Return where brms keeps the prior of a fixed effect."""
    return ("Intercept", "", "") if centred and name == "Intercept" else ("b", "", name)


def _round_as_r(value: float) -> float:
    """Round to one decimal. R takes the nearer candidate in floats, and the even one at a tie."""
    down, up = math.floor(10 * value), math.ceil(10 * value)
    below, above = value - down / 10, up / 10 - value
    if below < above or (below == above and down % 2 == 0):
        return down / 10
    return up / 10


def _has_correlations(term: Grouping) -> bool:
    return term.correlated and len(term.names) > 1


def _widening(address: Address) -> list[Address]:
    kind, group, _ = address
    return [address, (kind, group, ""), (kind, "", "")]


def _bounded(law: Any, low: float, high: float) -> Any:
    given = parameters(law)
    loc = given.pop("loc")
    if (loc, low, high) == (0, 0, math.inf) and law.dist.name in _HALVES:
        return _HALVES[law.dist.name](**given)
    if law.dist.name == "norm" and (low, high) != (-math.inf, math.inf) and low < high:
        scale = given["scale"]
        return stats.truncnorm((low - loc) / scale, (high - loc) / scale, loc, scale)
    return truncated(law, low, high)


def _spelled(address: Address) -> str:
    fields = zip(("class", "group", "coef"), address, strict=True)
    return ", ".join(f'{field} = "{value}"' for field, value in fields if value)
