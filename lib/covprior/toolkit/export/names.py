"""What the exported programs call things. Their draws have brms's names."""

from ..models.specification import Specification
from .spellings import identifiers


def suffix(parameter: str) -> str:
    """Return what follows X, means and offset in the data of a parameter's formula."""
    return "" if parameter == "mu" else f"_{parameter}"


def term_keys(model: Specification) -> list[str]:
    """Return what follows J_, group_ and Z_ in each term's data."""
    return identifiers(term.group for term in model.terms)


def stan_names(model: Specification) -> dict[str, str]:
    """Return Stan's name for each number that brms reports: b_a:b becomes b_a_b.

    Thresholds are vectors, and keep their names.
    """
    names = []
    for one in model.of_kind("b", "parameter"):
        names += [one.name, one.sampled_name]
    for term in model.terms:
        names += [*map(term.scale_name, range(len(term.names))), *term.correlation_names()]
    distinct = list(dict.fromkeys(names))
    return dict(zip(distinct, identifiers(distinct), strict=True))
