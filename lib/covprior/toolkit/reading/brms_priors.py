"""Which prior brms gives each unknown: the most specific statement, or its own default."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...priors.lkj import LKJ
from ...priors.scales import discrete
from ...support.arguments import Array
from ...support.distributions import is_frozen
from ..models.unknowns import Flat, Unknown
from .brms_text import Address, Statement, bounded, read_law
from .calls import Lookup, arithmetic, one_expression
from .rsyntax import Node, NotSimulated

SCALE_PRIOR = "student_t(3, 0, spread)"
INTERCEPT_PRIOR = "student_t(3, centre, spread)"
_LEAST_SPREAD = 2.5
_MAD_TO_SD = 1.4826
# Other links leave the outcomes out of it. Where a link cannot take 0, brms uses 0.1.
_LINKS: dict[str, Callable[[Array], Array]] = {
    "identity": lambda y: y,
    "sqrt": np.sqrt,
    "log": lambda y: np.log(np.where(y == 0, 0.1, y)),
    "inverse": lambda y: 1 / np.where(y == 0, 0.1, y),
    "1/mu^2": lambda y: np.where(y == 0, 0.1, y) ** -2.0,
}


class Slot(NamedTuple):
    """An unknown as brms sees it: its address, its default prior and its default bounds."""

    unknown: Unknown
    address: Address
    default: str
    lookup: Lookup
    low: float = -math.inf
    high: float | str = math.inf
    dim: int = 0  # Of a correlation matrix.
    borrowed: Address | None = None

    def statements(self, given: dict[Address, Statement]) -> list[Statement]:
        """Give the statements that apply, the most specific first."""
        *specific, general = self.address.widening()
        return [given[one] for one in (*specific, self.borrowed, general) if one and one in given]


def assign(slots: Sequence[Slot], statements: Sequence[Statement]) -> tuple[Unknown, ...]:
    """Return the unknowns with their priors."""
    given = _by_address(slots, statements)
    made: dict[object, Any] = {}  # SciPy is slow to make a distribution, and many are the same.
    bounds: dict[int | None, tuple[float, float]] = {}
    unknowns = []
    for slot in slots:
        found = slot.statements(given)
        key = (*map(id, found), slot.address.kind, slot.address.parameter, slot.default, slot.dim)
        try:
            if key not in made:
                made[key] = _prior(slot, found)
            if slot.address.kind == "sd":
                own = _bounds(slot, found)
                if bounds.setdefault(slot.unknown.term, own) != own:
                    raise ValueError("brms needs the same bounds on all SDs of one term.")
        except (ValueError, ArithmeticError) as error:
            kind = NotSimulated if isinstance(error, NotSimulated) else ValueError
            raise kind(f"Cannot use {found[0].text}. {error}" if found else str(error)) from None
        unknowns.append(slot.unknown._replace(prior=made[key], default=not found))
    return tuple(unknowns)


def _by_address(slots: Sequence[Slot], statements: Sequence[Statement]) -> dict[Address, Statement]:
    known = sorted({wider for slot in slots for wider in slot.address.widening()})
    given: dict[Address, Statement] = {}
    for statement in statements:
        address = statement.address
        if address not in known:
            raise ValueError(
                f"{statement.text} matches no parameter of this model. A prior can go to:\n"
                + "\n".join(f"  {_spelled(one)}" for one in known)
            )
        if address in given:
            raise ValueError(f"Two priors go to {_spelled(address)}. Keep one.")
        if address.coef and _has_bounds(statement):
            raise ValueError(f"In {statement.text}: brms allows no lb or ub beside coef.")
        given[address] = statement
    return given


def _spelled(address: Address) -> str:
    fields = {"class": address.kind, "group": address.group, "coef": address.coef}
    text = ", ".join(f'{field} = "{value}"' for field, value in fields.items() if value)
    if address.parameter == "mu":
        return text
    return f'{text}, and "{address.parameter}" as its dpar, resp or nlpar'


def _prior(slot: Slot, found: list[Statement]) -> Any:
    code = next((one.law for one in found if one.law is not None), None)
    if code is None and slot.default and not any(_is_general(one.address) for one in found):
        code = one_expression(slot.default, "A default")
    if code is None:
        if any(map(_has_bounds, found)) or slot.low > -math.inf or slot.dim:
            raise NotSimulated("Nothing can be drawn from a flat prior with bounds.")
        return Flat(_flat_advice(slot.address))
    law = read_law(code, slot.lookup, is_correlation=slot.dim > 0)
    if slot.dim:
        return LKJ(dim=slot.dim, eta=law)
    if not is_frozen(law):
        if law <= slot.low or (isinstance(slot.high, float) and law > slot.high):
            raise ValueError(f"This parameter cannot be {law:g}.")
        return discrete([law], [1]) if slot.unknown.kind == "sd" else law
    return bounded(law, *_bounds(slot, found))


def _bounds(slot: Slot, found: list[Statement]) -> tuple[float, float]:
    """Bounds go as a pair: a statement with one takes the other from brms, not from the class."""
    limits = next(filter(_has_bounds, found), None)
    low = _bound(limits.low if limits else None, slot.low, slot.lookup)
    high = _bound(limits.high if limits else None, slot.high, slot.lookup)
    if low < slot.low or (isinstance(slot.high, float) and high > slot.high):
        raise ValueError(f"This parameter lies from {slot.low:g} to {slot.high}.")
    return low, high


def _bound(code: Node | None, default: float | str, lookup: Lookup) -> float:
    if code is None:
        if not isinstance(default, str):
            return float(default)
        code = one_expression(default, "A default")
    return arithmetic(code, in_stan=True, lookup=lookup)


def _has_bounds(statement: Statement) -> bool:
    return statement.low is not None or statement.high is not None


def _is_general(address: Address) -> bool:
    return not address.group and not address.coef


def _flat_advice(address: Address) -> str:
    dpar = "" if address.parameter == "mu" else f", dpar = {address.parameter}"
    return (
        "The prior of {} is flat, which is brms's default, and nothing can be simulated from a "
        f"flat prior. Add one such as prior(normal(0, ...), class = {address.kind}{dpar})."
    )


def from_outcomes(
    name: str, outcomes: Callable[[], Array], link: str, offset: float = 0.0
) -> float | None:
    """Return `min_Y`, or the `centre` or `spread` of the outcomes on a link's scale.

    Those are their median and MAD, rounded as brms rounds them. `outcomes` is called only
    if they are needed.
    """
    if name.startswith("min_Y"):
        return float(outcomes().min())
    if name not in ("centre", "spread"):
        return None
    y = outcomes() if link in _LINKS else np.empty(0)
    if not len(y):
        return 0.0 if name == "centre" else _LEAST_SPREAD
    with np.errstate(invalid="ignore"):
        y = _LINKS[link](y)
        middle = float(np.median(y))
    if name == "centre":
        return (_round_as_r(middle) if math.isfinite(middle) else 0.0) - offset
    spread = _MAD_TO_SD * float(np.median(abs(y - middle)))
    return max(_LEAST_SPREAD, _round_as_r(spread)) if math.isfinite(spread) else _LEAST_SPREAD


def _round_as_r(value: float) -> float:
    """Round to one decimal. R takes the nearer candidate in floats, and the even one at a tie."""
    down, up = math.floor(10 * value), math.ceil(10 * value)
    below, above = value - down / 10, up / 10 - value
    if below < above or (below == above and down % 2 == 0):
        return down / 10
    return up / 10
