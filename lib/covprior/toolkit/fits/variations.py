"""The same model under other priors: the usual ones to try, and what may differ."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ...priors.alternatives import Decov, HuangWand, InverseWishart
from ...priors.joint import JointPrior
from ...priors.lkj import LKJ
from ...priors.scales import scaled
from ...support.distributions import known_value
from ..models.specification import Specification
from ..models.wording import is_moved, prior_words

FITTED = "as fitted"


def usual_variations(model: Specification) -> dict[str, Specification]:
    """Return the model, and it with two other etas, and with its scales halved and doubled."""
    found, etas = {FITTED: model}, {_eta(one.prior) for one in model.unknowns} - {None}
    for factor in () if not etas else (2, 4) if min(filter(None, etas)) < 2 else (0.5, 2):
        values = {factor * eta for eta in filter(None, etas)}
        label = f"LKJ({values.pop():g})" if len(values) == 1 else f"each eta × {factor:g}"
        priors = {one.name: _with_eta(one.prior, factor) for one in model.of_kind("cor", "cov")}
        found[label] = model.with_priors(priors)
    if scales := [one for one in model.of_kind("sd", "cov") if known_value(one.prior) is None]:
        for label, factor in (("SD priors halved", 0.5), ("SD priors doubled", 2)):
            found[label] = model.with_priors({x.name: _stretched(x.prior, factor) for x in scales})
    if len(found) == 1:
        raise ValueError(
            "This model has no prior on a scale or a correlation to vary. To try other priors, "
            'give a mapping: {"fitted": model, "other": other_model}.'
        )
    return found


def changes(fitted: Specification, other: Specification) -> list[str]:
    """Name each prior of the other model that the fitted one has not."""
    before = set(_priors(fitted))
    return [text for text in _priors(other) if text not in before]


def require_same_model(fitted: Specification, other: Specification) -> None:
    """Refuse a model that differs from the fitted one in more than its priors."""
    if not isinstance(other, Specification):
        raise TypeError(f"It must be a Model, as the first is, and not:\n{other!r}")
    ours, theirs = _parts(fitted), _parts(other)
    for part in ours.keys() & theirs.keys():
        if not _is_same(ours[part], theirs[part]):
            raise ValueError(
                f"The models differ in their {part}. Draws can be reweighted only between "
                "models that differ in priors alone: fit this one by itself."
            )


def _priors(model: Specification) -> Iterator[str]:
    for one in model.unknowns:
        where = " at the predictors' means" * is_moved(one, model)
        yield f"{prior_words(one, model, 3)} for {one.name}{where}"


def _parts(model: Specification) -> dict[str, Any]:
    parts: dict[str, Any] = {
        "family": [model.family, model.design and model.design.link_name],
        "group terms": [[repr(term), term.index, term.Z] for term in model.terms],
    }
    if (design := model.design) is None:
        formula = "".join(model.formula.split())
        return parts | {"formula": formula, "priors on other parts": sorted(model.unread)}
    parts["fixed effects"] = [
        [name, [column.name for column in one.columns], one.X, one.offset.values]
        for name, one in design.predictors.items()
    ]
    parts["parameters"] = [list(model.parameters), design.response.thresholds, design.trials]
    return parts | ({} if design.response.y is None else {"outcomes": design.response.y})


def _is_same(first: Any, second: Any) -> bool:
    if isinstance(first, list):
        return len(first) == len(second) and all(map(_is_same, first, second))
    if isinstance(first, np.ndarray):
        return first is second or np.array_equal(first, second, equal_nan=True)
    return first == second


def _eta(prior: Any) -> float | None:
    if isinstance(prior, JointPrior):
        return _eta(prior.corr)
    if isinstance(prior, Decov) and prior.dim > 1:
        return prior.regularization
    return prior.eta if isinstance(prior, LKJ) else None


def _with_eta(prior: Any, factor: float) -> Any:
    match prior:
        case LKJ():
            return replace(prior, eta=factor * prior.eta)
        case JointPrior():
            return replace(prior, corr=_with_eta(prior.corr, factor))
        case Decov():
            return replace(prior, regularization=factor * prior.regularization)
    return prior


def _stretched(prior: Any, factor: float) -> Any:
    match prior:
        case JointPrior():
            return replace(prior, scales=[scaled(scale, factor) for scale in prior.scales])
        case InverseWishart():
            return replace(prior, scale=factor**2 * prior.scale)
        case HuangWand():
            return replace(prior, scales=[factor * scale for scale in prior.scales])
        case Decov():
            return replace(prior, scale=factor * prior.scale)
    return scaled(prior, factor)
