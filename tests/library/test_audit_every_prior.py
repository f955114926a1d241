"""Spoil each prior of each family in turn. The audit must name it, and its advice must mend it."""

from functools import cache

import numpy as np
import pytest
from scipy import stats

import covprior as cp
from covprior.priors import scaled
from covprior.toolkit.audit.culprits import Action
from covprior.toolkit.models.families import FAMILIES

PERSON, ITEM = np.divmod(np.arange(160), 8)
ROWS = {"id": PERSON, "item": ITEM, "x": (PERSON + ITEM) % 2 - 0.5}
# For each family: the left side, the intercept's centre, the size of an effect, and the range.
OUTCOMES = {
    "gaussian": ("y", 500, 20, (100, 900)),
    "lognormal": ("y", 6.2, 0.08, (150, 2000)),
    "shifted_lognormal": ("y", 5.8, 0.08, (250, 2000)),
    "bernoulli": ("y", 1, 0.2, (0.3, 0.97)),
    "binomial": ("y | trials(10)", 1, 0.2, (0.3, 0.97)),
    "poisson": ("y", 1.5, 0.15, (0, 30)),
    "negbinomial": ("y", 1.5, 0.15, (0, 30)),
    "zero_inflated_poisson": ("y", 1.5, 0.15, (0, 30)),
    "zero_inflated_negbinomial": ("y", 1.5, 0.15, (0, 30)),
    "cumulative": ("y | thres(4)", None, 0.3, None),
}
TYPICAL = {"ndt": 200, "shape": 5, "zi": 0.15, "disc": 1}


@cache
def sound(family, link, formulas):
    """A model with sound priors, in which the family's parameters have `formulas` or not."""
    left, centre, size, _ = OUTCOMES[family]
    parts = [f"{left} ~ x + (x | id)"]
    given = {"beta": {"x": stats.norm(0, size)}}
    scales = [cp.half_normal(size)] * 2
    given["effects"] = {"id": cp.JointPrior(scales, cp.LKJ(dim=2, eta=2))}
    if centre is None:
        given["thresholds"] = stats.norm(0, 1)
    else:
        given["beta"]["Intercept"] = stats.norm(centre, 2 * size)
    for one in FAMILIES[family].parameters:
        typical = TYPICAL.get(one.name, 3 * size)
        if formulas:
            parts.append(f"{one.name} ~ x + (1 | item)" if len(parts) == 1 else f"{one.name} ~ x")
            given["effects"]["item"] = cp.half_normal(0.1)
            given["beta"][f"{one.name}_Intercept"] = stats.norm(np.log(typical), 0.2)
            given["beta"][f"{one.name}_x"] = stats.norm(0, 0.1)
        elif one.name != "disc":
            given[one.name] = stats.uniform(0.5 * typical, typical)
    return cp.Model(f"bf({', '.join(parts)})", ROWS, family=f'{family}("{link}")', **given)


def spoilt(model, one):
    """Yield each way to spoil one unknown's prior, and the prior that results."""
    link = model.whole.link_of(one.parameter)
    is_linear = link.name == "identity"
    if one.name == "zi":
        yield from [("wide", stats.beta(0.1, 0.1)), ("misplaced", stats.beta(30, 2))]
    elif one.name == "shape":
        yield from [("wide", stats.gamma(0.01, scale=100)), ("misplaced", scaled(one.prior, 1e-4))]
    elif one.kind in ("sd", "parameter"):
        unit = 100 if one.name == "ndt" or model.family == "gaussian" else 1
        yield "wide", cp.half_normal(30 * unit)
        yield "misplaced", stats.uniform(20 * unit, unit)
        yield "units", scaled(one.prior, 1000)
    elif is_linear:
        yield "wide", stats.norm(one.prior.mean(), 3000)
        yield "misplaced", stats.norm(one.prior.mean() + 1500, one.prior.std())
        yield "misplaced below", stats.norm(one.prior.mean() - 1500, one.prior.std())
        yield "units", scaled(one.prior, 1000)
    else:
        # Outcomes cannot show that zi, say, differs a great deal between conditions.
        shift = 15 if one.name.endswith("_x") and one.parameter != "mu" else 6
        shift *= -1 if one.parameter == "shape" else 1
        yield "wide", stats.norm(one.prior.mean(), 30)
        yield "misplaced", stats.norm(one.prior.mean() + shift, one.prior.std())
        meant = max(25, link.inverse(one.prior.mean()) * (100 if link.latent else 1))
        yield "units", stats.norm(meant, meant / 20)
        if one.parameter == "mu":
            yield "misplaced below", stats.norm(one.prior.mean() - shift, one.prior.std())
    if is_linear and one.parameter == "mu" or one.name == "sigma" and model.family == "gaussian":
        yield "smaller units", scaled(one.prior, 0.001)


def cases():
    for family, record in FAMILIES.items():
        for link in record.likelihoods:
            for formulas in {False, bool(record.parameters)}:
                model = sound(family, link, formulas)
                for one in model.of_kind("b", "threshold", "sd", "parameter"):
                    if isinstance(one.prior, float) or one.name[-2:] in ("2]", "3]", "4]"):
                        continue
                    if formulas and one.parameter == "mu":  # Those are tried without formulas.
                        continue
                    for way, prior in spoilt(model, one):
                        name = one.name.removesuffix("[1]")
                        label = f"{family} {link} {formulas=} {name} {way}"
                        yield pytest.param(model, name, prior, id=label)


def followed(prior, advice):
    """Do as the audit says, knowing nothing of the sound prior."""
    action, is_normal = advice.action, prior.dist.name == "norm"
    if prior.dist.name in ("beta", "gamma") and action is not Action.LOWER:
        a, *b = prior.args
        return prior.dist(10 * a, *np.multiply(b, 10), **prior.kwds)  # Narrower, or higher.
    if not is_normal:
        return scaled(prior, 4 if action is Action.RAISE else 0.25)
    centre, sd = prior.mean(), prior.std()
    if advice.better is not None:
        return stats.norm(advice.better, advice.width or sd)
    step = max(1, abs(centre) / 2) if advice.source.is_level else abs(centre)
    changed = {
        Action.NARROW: (centre, sd / 4),
        Action.WIDEN: (centre, sd * 4),
        Action.RAISE: (centre + step, sd),
        Action.LOWER: (centre - step, sd),
        Action.RESTATE: (centre / 100, sd / 100),
    }
    return stats.norm(*changed[action])


def with_prior(model, name, prior):
    return model.with_priors(
        {u.name: prior for u in model.unknowns if u.name.split("[")[0] == name}
    )


def audited(model):
    report = cp.audit(model, plausible=OUTCOMES[model.whole.family_name][3], n=500)
    return report.evidence["prior"], " ".join(report.findings().split("\n- ")[0].split())


@pytest.mark.parametrize("model, name, prior", list(cases()))
def test_the_prior_is_named_and_the_advice_mends_it(model, name, prior):
    found, verdict = audited(with_prior(model, name, prior))
    if not found.faults:
        effect = (
            "x in id" if name == "sd_id__x" else name.replace("sd_id__Intercept", "Intercept in id")
        )
        assert verdict.startswith(f"- Too narrow? The prior is 95% sure that {effect} ")
        assert (
            prior.std() < 0.1 and not audited(with_prior(model, name, scaled(prior, 300)))[0].narrow
        )
        return
    assert (
        "the thresholds" if name == "b_Intercept" and "thres" in model.formula else name
    ) in verdict
    for _ in range(12):
        assert found.culprits == (name,), verdict
        for advice in {
            one.action: one for fault in found.faults for one in fault.culprits
        }.values():
            prior = followed(prior, advice)
        found, verdict = audited(with_prior(model, name, prior))
        if not found.faults:
            return
    pytest.fail(verdict)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("formulas", [False, True])
def test_sound_priors_pass(family, formulas):
    for link in FAMILIES[family].likelihoods:
        found, verdict = audited(sound(family, link, formulas))
        assert not found.faults and not found.narrow, verdict
