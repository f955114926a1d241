"""The same model under other priors: the usual ones to try, and what may differ."""

from dataclasses import replace
from typing import Any

import numpy as np

from ...priors.alternatives import Decov, HuangWand, InverseWishart
from ...priors.joint import JointPrior
from ...priors.lkj import LKJ
from ...priors.scales import scaled
from ...support.distributions import known_value
from ..models.specification import Specification, Unknown
from ..models.wording import is_moved, prior_words

FITTED, HALVED, DOUBLED = "as fitted", "SD priors halved", "SD priors doubled"


def usual_variations(model: Specification) -> dict[str, Specification]:
    """Return the model, and it with two other etas, and with its scales halved and doubled."""
    found, etas = {FITTED: model}, _etas(model)
    for factor in _eta_factors(etas):
        label = f"LKJ({factor * etas[0]:g})" if len(etas) == 1 else f"each eta × {factor:g}"
        priors = {one.name: _with_eta(one.prior, factor) for one in model.of_kind("cor", "cov")}
        found[label] = model.with_priors(priors)
    if scales := _scales(model):
        for label, factor in ((HALVED, 0.5), (DOUBLED, 2)):
            found[label] = model.with_priors({x.name: _stretched(x.prior, factor) for x in scales})
    if len(found) == 1:
        raise ValueError(
            "This model has no prior on a scale or a correlation to vary. To try other priors, "
            'give a mapping: {"fitted": model, "other": other_model}.'
        )
    return found


def usual_words(model: Specification) -> str:
    """Say what `usual_variations` does, to follow "we"."""
    parts, etas = [], _etas(model)
    if len(etas) == 1:
        others = " and by ".join(f"LKJ({factor * etas[0]:g})" for factor in _eta_factors(etas))
        parts.append(f"replaced LKJ({etas[0]:g}) on the correlations by {others}")
    elif etas:
        factors = " and by ".join(f"{factor:g}" for factor in _eta_factors(etas))
        parts.append(f"multiplied the shape eta of each LKJ prior by {factors}")
    if _scales(model):
        parts.append("halved and doubled the scales of the priors on the random effects' SDs")
    return ", and separately ".join(parts)


def changed(fitted: Specification, other: Specification) -> list[Unknown]:
    """List the other model's unknowns whose priors are not the fitted ones."""

    def key(one: Unknown, model: Specification) -> tuple[str, str, bool]:
        return one.name, prior_words(one, model, 3), is_moved(one, model)

    before = {key(one, fitted) for one in fitted.unknowns}
    return [one for one in other.unknowns if key(one, other) not in before]


def require_same_model(fitted: Specification, other: Specification) -> None:
    """Refuse a model that differs from the fitted one in more than its priors."""
    if not isinstance(other, Specification):
        raise TypeError(f"It must be a Model, as the first is, and not:\n{other!r}")
    ours, theirs = _parts(fitted), _parts(other)
    for part in ours:
        if part in theirs and not _is_same(ours[part], theirs[part]):
            raise ValueError(
                f"The models differ in their {part}. Draws can be reweighted only between "
                "models that differ in priors alone: fit this one by itself."
            )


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


def _scales(model: Specification) -> list[Unknown]:
    free = [one for one in model.of_kind("sd", "cov") if known_value(one.prior) is None]
    return [one for one in free if one.term is not None and not model.terms[one.term].residual]


def _etas(model: Specification) -> list[float]:
    return sorted({eta for one in model.unknowns if (eta := _eta(one.prior))})


def _eta_factors(etas: list[float]) -> tuple[float, ...]:
    """An eta is never taken below 1, where its density has no bound."""
    if not etas:
        return ()
    return (2, 4) if etas[0] < 2 else (0.5, 2)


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
