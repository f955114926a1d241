import re
from functools import cache

import numpy as np
from scipy import optimize, stats

import covprior as cp

from . import scale

FORMULA = "pressure ~ week + (1 | clinic) + (week | patient)"
ROWS = {"pressure": [0, 1], "week": [0, 12], "patient": [0, 1], "clinic": [0, 1]}
Z = stats.norm.ppf(0.95)


def scales_of(p):
    """The three scale priors, as the library reads the prompt's R."""
    text = re.search("```r(.*?)```", p.text, re.S)[1]
    clinic, patient = cp.Model.from_brms(FORMULA, ROWS, family="gaussian", prior=text).terms
    return *patient.prior.scales, *clinic.prior.scales


def change_limit(p):
    return 12 * scales_of(p)[1].ppf(0.95)


def _tails(p, weeks=(0, 4, 8, 12)):
    low, high, size = p("from # to # mmHg~normal(0, #), class = sd)")
    rng, n = np.random.default_rng(0), 20_000
    week, u = rng.choice(weeks, n), rng.standard_normal((10, n))
    rho = 2 * rng.beta(2, 2, n) - 1
    slope = size * abs(u[0]) * (rho * u[1] + np.sqrt(1 - rho**2) * u[2])
    y = 140 + 10 * u[3] + 0.5 * u[4] * (week - 6) + 8 * u[5] * u[6] + slope * week
    y += size * abs(u[7]) * u[1] + size * u[8] * u[9]
    return float(np.mean(y < low)), float(np.mean(y > high))


def share_outside(p):
    return round(sum(_tails(p)), 2)


def wrong_share_outside(p):
    below, above = _tails(p)
    share = below + above
    tails = {"low_tail": below, "high_tail": above, "inside": 1 - share}
    return tails | {"percentage": 100 * share, "other": 0.99, "worst_row": sum(_tails(p, [12]))}


def narrow_scale(p):
    chances = [prior.sf(sd) for prior, sd in zip(scales_of(p), (10, 4 / 12, 3), strict=True)]
    assert sorted(chances)[0] < 0.001 and sorted(chances)[1] > 0.2
    return p.pick(["patients' intercepts", "slopes", "clinics'"][np.argmin(chances)])


def _log_normal(low, high):
    return np.log([low, high]).mean(), np.ptp(np.log([low, high])) / (2 * Z)


def _beliefs(p):
    return p("between # and #~between # and #~between # and #~below #~sigma at #")


def trial_model(p):
    low, high, *ends, clinic, sigma = _beliefs(p)
    spare, week_6 = (high - low) / 18, -0.5 * np.mean(ROWS["week"])
    lines = [
        f"prior(uniform({low + week_6 - spare}, {high + week_6 + spare}), class = Intercept)",
        f"prior(constant(-0.5), coef = week), prior(constant({sigma}), class = sigma)",
        "prior(lognormal({}, {}), class = sd, group = patient)".format(*_log_normal(*ends[:2])),
        "prior(lognormal({} - log(12), {}), sd, week, patient)".format(*_log_normal(*ends[2:])),
        f"prior(exponential({np.log(20) / clinic}), class = sd), prior(lkj(2), class = cor)",
    ]
    return cp.Model.from_brms(FORMULA, ROWS, family="gaussian", prior=f"c({', '.join(lines)})")


def wrong_trial_model(p):
    low, high, *ends, clinic, sigma = _beliefs(p)

    def between(low, high):
        mean, sd = _log_normal(low, high)
        return scale("lognorm", np.exp(mean), s=sd)

    def model(intercept=None, slope=None, other=None, eta=2, **change):
        intercept, slope = (
            intercept or between(*ends[:2]),
            slope or between(*np.divide(ends[2:], 12)),
        )
        other = other or scale("halfnorm", clinic / 1.96)
        terms = [
            {"group": "patient", "scales": {"Intercept": intercept, "week": slope}, "eta": eta},
            {"group": "clinic", "scales": {"Intercept": other}, "eta": None},
        ]
        beta = {"Intercept": scale("norm", (high - low) / (2 * Z), loc=(low + high) / 2)}
        usual = {"family": "gaussian", "centred": False, "beta": beta | {"week": -0.5}}
        return {"type": "Model", "terms": terms, "sigma": sigma} | usual | change

    def start(mean, sd):
        return model(beta={"Intercept": scale("norm", sd, loc=mean), "week": -0.5})

    middle, half = (low + high) / 2, (high - low) / 2
    return {
        "formula": model(family="lognormal"),
        "centred": model(centred=True),
        "intercept": start(middle, 50),
        "moved": start(middle - 0.5 * 6, half / Z),
        "half_width_as_sd": start(middle, half),
        "width_as_sd": start(middle, 2 * half),
        "usual_quantile": start(middle, half / 1.96),
        "whole_width": start(middle, 2 * half / Z),
        "known": model(sigma=sigma + 1),
        "not_held": model(sigma=scale("halfnorm", sigma)),
        "total_as_slope": model(slope=between(*ends[2:])),
        "near_zero": model(intercept=scale("halfnorm", ends[1] / 1.96)),
        "patients": model(intercept=between(1, 2)),
        "slopes": model(slope=between(*np.divide(ends[2:], 4))),
        "clinics": model(other=scale("halfnorm", 2 * clinic)),
        "limit_as_size": model(other=scale("halfnorm", clinic)),
        "one_tail": model(other=scale("halfnorm", clinic / Z)),
        "clinics_apart": model(other=between(clinic / 4, clinic)),
        "correlation": model(eta=1),
    }


def _line(law, place='class = "sd", coef = "week", group = "patient"'):
    return f'set_prior("{law}", {place})'


def slope_line(p):
    """A gamma with the same two quantiles will do as well as a lognormal."""
    low, high = p("between # and #")
    ratio = high / low
    shape = optimize.brentq(lambda a: np.divide(*stats.gamma.ppf([0.95, 0.05], a)) - ratio, 0.5, 99)
    return _line(f"gamma({shape}, {stats.gamma.ppf(0.05, shape) / low})")


def wrong_slope_line(p):
    low, high = p("between # and #")
    mean, sd = _log_normal(low, high)
    right = f"lognormal({mean}, {sd})"
    return {
        "elsewhere": _line(right, 'class = "sigma"'),
        "fixed_slope": _line(right, 'class = "b", coef = "week"'),
        "upper_end_only": _line(f"normal(0, {high / 1.96})"),
        "converted": _line(f"lognormal({mean - np.log(12)}, {sd})"),
        "too_general": _line(right, 'class = "sd", group = "patient"'),
        "no_log": _line(f"lognormal({np.exp(mean)}, {sd})"),
        "log_of_middle": _line(f"lognormal({np.log((low + high) / 2)}, {sd})"),
        "base_ten": _line(f"lognormal({np.log10([low, high]).mean()}, {sd / np.log(10)})"),
        "log_sd": _line(f"lognormal({mean}, {2 * sd})"),
        "tails": _line(f"normal(0, {high})"),
    }


@cache
def _widths(subjects, days):
    """Prior draws, weighted by the library's likelihood, and then the mean given each."""
    y = cp.sleepstudy().reaction.reshape(18, 10)[:subjects, :days].ravel()
    ones, rng, n = np.ones((len(y), 1)), np.random.default_rng(0), 20_000
    model = cp.MixedModel(y=y, X=ones, Z=ones, groups=np.arange(len(y)) // days)
    found = []
    for size in (50, 2):
        tau, sigma = np.abs(rng.normal(0, [[size], [50]], (2, n)))
        logs = model.log_likelihood(tau[:, None], np.eye(1), sigma)
        weights = np.exp(logs - logs.max())
        errors = np.sqrt(tau**2 / subjects + sigma**2 / len(y))
        found.append(
            np.quantile(abs(rng.normal(0, rng.choice(errors, n, p=weights / weights.sum()))), 0.95)
        )
    return np.array(found)


def two_widths(p):
    return _widths(*map(int, p("first # subjects~first # days")))


def wrong_two_widths(p):
    exact = two_widths(p)
    found = {"two": exact[:1], "reversed": exact[::-1], "whole_width": 2 * exact}
    found |= {"errors": exact / 2, "other": exact * [1, 3]}
    found["prior_limits"] = stats.halfnorm.ppf(0.95, scale=[50, 2])
    return {name: values.tolist() for name, values in found.items()}


def true_sentence(p):
    rate, size = p("exponential(#)~normal(0, #), class = sigma")
    return p.pick(f"week 6|mean {1 / rate:g} mmHg|half-normal\\({size:g}\\)|weak values")
