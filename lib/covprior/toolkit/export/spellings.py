"""How each target spells a distribution, a number and a name."""

import json
import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from ...priors.joint import JointPrior
from ...priors.lkj import LKJ
from ...priors.pairwise import PairwisePrior
from ...support.arguments import Distribution
from ...support.catalogue import CATALOGUE, Row
from ...support.distributions import describe, parameters, uncut
from ...support.table import as_given
from ..models.specification import Specification


class Law(NamedTuple):
    """A target's call, and the bounds of its parameter. `cut` says whether they cut the law."""

    function: str
    arguments: str
    low: float
    high: float
    cut: bool

    def __str__(self) -> str:
        return f"{self.function}({self.arguments})"


class Belief(NamedTuple):
    """The law of one correlation or, if it is `stretched`, of (rho + 1) / 2."""

    pair: tuple[int, int]
    law: Law
    stretched: bool


def spell(dist: Distribution, target: str) -> Law:
    """Return the target's form of a prior, or refuse if it has no exact one."""
    row, numbers = _numbers(dist, target)
    low, high = (float(f"{end:.12g}") for end in dist.support())
    cut = uncut(dist) is not dist
    if "top" in numbers:  # A uniform that is cut off is a narrower uniform.
        numbers, cut = {"loc": literal(low, target, 12), "top": literal(high, target, 12)}, False
    if cut and target == "numpyro" and "loc" not in numbers:
        raise ValueError(f"Cannot express {describe(dist)} in numpyro, which cannot cut it off.")
    return _law(row, numbers, target, low, high, cut)


def spell_together(dists: Sequence[Distribution], target: str) -> Law:
    """Return one call for several priors of one family on the whole line, for a Python target."""
    rows, numbers = zip(*(_numbers(dist, target) for dist in dists), strict=True)
    if len(set(rows)) > 1 or any(math.isfinite(end) for one in dists for end in one.support()):
        raise ValueError(
            f"Cannot express these priors on the thresholds in {target}: they must be of one "
            "family, with no bounds. Export the model to stan instead."
        )
    merged = {}
    for name in numbers[0]:
        texts = [one[name] for one in numbers]
        merged[name] = texts[0] if len(set(texts)) == 1 else f"np.array([{', '.join(texts)}])"
    return _law(rows[0], merged, target, -math.inf, math.inf, cut=False)


def _numbers(dist: Distribution, target: str) -> tuple[Row, dict[str, str]]:
    whole = uncut(dist)
    row, given = CATALOGUE.get(whole.dist.name), parameters(whole)
    values = row.from_scipy(given) if row else None
    if row is None or values is None:
        known = ", ".join(one.words.partition("(")[0] for one in CATALOGUE.values())
        raise ValueError(
            f"Cannot express the prior {describe(dist)} in {target}. export knows these, and "
            f"only the symmetric ones can be shifted: {known}."
        )
    units = {"loc": given["scale"], "meanlog": given.get("s", math.inf)}
    return row, {k: literal(v, target, unit=units.get(k, math.inf)) for k, v in values.items()}


def _law(row: Row, numbers: dict[str, str], target: str, low: float, high: float, cut: bool) -> Law:
    template: str = getattr(row, "stan" if target == "brms" else target)
    function, _, arguments = template.format_map(numbers)[:-1].partition("(")
    return Law(function, arguments, low, high, cut)


def beliefs(corr: PairwisePrior, target: str, edges: bool = False) -> list[Belief]:
    """Spell each belief. With `edges` it may rule values out, as uniform(0, 1) does."""
    found = []
    for pair, dist in corr.pairs.items():
        given = parameters(dist)
        stretched = dist.dist.name == "beta" and (given["loc"], given["scale"]) == (-1, 2)
        law = spell(dist.dist(given["a"], given["b"]) if stretched else dist, target)
        if not stretched and not edges and (law.low > -1 or law.high < 1):
            raise ValueError(
                f"Cannot express the belief {describe(dist)} in {target}: its sampler cannot "
                "respect that hard edge. Use a smooth belief, such as correlation_between gives."
            )
        found.append(Belief(pair, law, stretched))
    return found


def joint_prior(prior: Any, target: str) -> JointPrior:
    """Return a prior that has separate, independent parts; refuse any other."""
    if not isinstance(prior, JointPrior):
        raise ValueError(
            f"Cannot express {type(prior).__name__} in {target}. Export it to stan instead."
        )
    if not prior.independent:
        raise ValueError(
            f"Cannot express scale_dependence or corr_dependence in {target}: its separate "
            "prior statements are independent of each other."
        )
    return prior


def has_correlations(prior: JointPrior) -> bool:
    """Return whether a program must declare any correlation for this prior."""
    return prior.dim > 1 and isinstance(prior.corr, LKJ | PairwisePrior)


def literal(value: float, target: str = "stan", digits: int = 6, unit: float = math.inf) -> str:
    """Write a typed number in full, and round a computed one. Python targets get a float."""
    text = as_given(value, digits, unit)
    return text if target in ("stan", "brms") else repr(float(text))


def identifiers(names: Iterable[str]) -> list[str]:
    """Return a different ASCII identifier for each name. Other signs become underscores."""
    found: list[str] = []
    for name in names:
        plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
        stem = re.sub(r"\W", "_", plain).strip("_")
        if not stem[:1].isalpha():
            stem = f"g{stem}"
        word, count = stem, 1
        while word in found:
            count += 1
            word = f"{stem}{count}"
        found.append(word)
    return found


def commented(*texts: str) -> str:
    """Quote users' text for a comment. JSON's escapes keep it on one ASCII line."""
    return ", ".join(map(json.dumps, texts))


def indented(lines: Sequence[str], spaces: int) -> list[str]:
    """Indent the lines that are not empty."""
    return [" " * spaces + line if line else line for line in lines]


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
