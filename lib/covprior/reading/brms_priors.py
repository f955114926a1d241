"""Which prior brms gives each unknown: the most specific statement, or its own default."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ..models.unknowns import Flat, Unknown
from ..priors.lkj import LKJ
from ..priors.scales import discrete
from ..support.distributions import is_frozen
from .brms_text import Address, Statement
from .calls import one_expression
from .laws import Lookup, arithmetic, bounded, read_law
from .rsyntax import Node, NotSimulated


class Slot(NamedTuple):
    """An unknown as brms sees it: its address, its default prior and its default bounds."""

    unknown: Unknown
    address: Address
    default: str
    lookup: Lookup
    low: float = -math.inf
    high: float | str = math.inf
    dim: int = 0  # Of a correlation matrix.


def assign(slots: Sequence[Slot], statements: Sequence[Statement]) -> tuple[Unknown, ...]:
    """Return the unknowns with their priors."""
    known = sorted({wider for slot in slots for wider in slot.address.widening()})
    given: dict[Address, Statement] = {}
    for statement in statements:
        address = statement.address
        if address not in known:
            raise ValueError(
                f"{statement.text} matches no parameter of this model. A prior can go to:\n"
                + "\n".join(f"  {spelled(one)}" for one in known)
            )
        if address in given:
            raise ValueError(f"Two priors go to {spelled(address)}. Keep one.")
        if address.coef and _has_bounds(statement):
            raise ValueError(f"In {statement.text}: brms allows no lb or ub beside coef.")
        given[address] = statement

    made: dict[object, Any] = {}  # SciPy is slow to make a distribution, and many are the same.
    unknowns = []
    for slot in slots:
        found = [given[wider] for wider in slot.address.widening() if wider in given]
        key = (*map(id, found), slot.address.kind, slot.address.parameter, slot.default, slot.dim)
        if key not in made:
            made[key] = _explained(found, lambda: _prior(slot, found))  # noqa: B023
        unknowns.append(slot.unknown._replace(prior=made[key], default=not found))
    return tuple(unknowns)


def spelled(address: Address) -> str:
    """Write an address as the arguments of ``prior()``."""
    fields = {"class": address.kind, "group": address.group, "coef": address.coef}
    text = ", ".join(f'{field} = "{value}"' for field, value in fields.items() if value)
    return text if address.parameter == "mu" else f'{text}, for "{address.parameter}" ({_HOW})'


_HOW = "dpar, resp or nlpar"


def _explained(found: list[Statement], make: Callable[[], Any]) -> Any:
    try:
        return make()
    except (ValueError, ArithmeticError) as error:
        kind = NotSimulated if isinstance(error, NotSimulated) else ValueError
        raise kind(f"Cannot use {found[0].text}. {error}" if found else str(error)) from None


def _prior(slot: Slot, found: list[Statement]) -> Any:
    code = next((one.law for one in found if one.law is not None), None)
    if code is None and slot.default and not any(_is_general(one.address) for one in found):
        code = one_expression(slot.default, "A default")
    limits = next((one for one in found if _has_bounds(one)), None)
    if code is None:
        if limits or slot.low == 0 or slot.dim:
            raise NotSimulated("Nothing can be drawn from a flat prior with bounds.")
        return Flat(_flat_advice(slot.address))
    law = read_law(code, slot.lookup, is_correlation=slot.dim > 0)
    if slot.dim:
        return LKJ(dim=slot.dim, eta=law)
    if not is_frozen(law):
        if law <= slot.low or (isinstance(slot.high, float) and law > slot.high):
            raise ValueError(f"This parameter cannot be {law:g}.")
        return discrete([law], [1]) if slot.unknown.kind == "sd" else law

    # Bounds go as a pair: a statement that gives one takes the other from brms, not from the class.
    low = _bound(limits.low if limits else None, slot.low, slot.lookup)
    high = _bound(limits.high if limits else None, slot.high, slot.lookup)
    if low < slot.low or (isinstance(slot.high, float) and high > slot.high):
        raise ValueError(f"This parameter lies from {slot.low:g} to {slot.high}.")
    return bounded(law, low, high)


def _bound(code: Node | None, default: float | str, lookup: Lookup) -> float:
    if code is None:
        code = one_expression(default, "A default") if isinstance(default, str) else None
    if code is None:
        return float(default)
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
