import re

import numpy as np
import pandas as pd
from scipy import stats

import covprior as cp


def parameter_count(p):
    """The library lays the formula out, on every combination of the levels."""
    tasks, voices = map(int, p("with # levels~with # levels"))
    k = np.arange(tasks * voices)
    rows = {"time": k, "task": pd.Categorical(k % tasks), "voice": pd.Categorical(k // tasks)}
    rows |= dict.fromkeys(["pupil", "word", "school", "class"], k)
    model = cp.Model.from_brms(re.search("y ~ .*", p.text)[0], rows, family="bernoulli")
    sizes = [(len(term.names), term.correlated) for term in model.terms]
    return [
        sum(q for q, _ in sizes),
        sum(len(np.triu_indices(q, 1)[0]) for q, free in sizes if free),
    ]


def effect_error(p):
    """The variance of a contrast of the rows, effect by effect."""
    subjects, items, by_subject, by_item, sigma = p("Each of #~each of #~SD of #~and # ms~= #")
    x = np.add.outer(np.arange(subjects), np.arange(items)) % 2 - 0.5
    weights = x / np.sum(x**2)
    loadings = [by_subject * (weights * x).sum(axis=1), by_item * (weights * x).sum(axis=0)]
    return np.linalg.norm(np.concatenate([*loadings, sigma * weights.ravel()]))


def accuracy_range(p):
    percent, tau = p("answers #%~tau = #")
    return stats.logistic.cdf(stats.logistic.ppf(percent / 100) + np.array([-tau, tau]))


def condition_variances(p):
    *codes, s0, s1 = p("numbers # and #~half-normal(#)~half-normal(#)")
    mean = np.diag(stats.halfnorm.moment(2) * np.square([s0, s1]))
    return [np.array([1, x]) @ mean @ [1, x] for x in codes]


def double_bar(p):
    return p.pick(f"at age {p('I(age - #)', 0):g}\\.")


def _script(p, **change):
    last, start, gain, mean, size = p("weeks 0 to #~score of #~gain of #~mean #~half-normal(#)")
    parts = {
        "centre": f"normal({start} + {gain} * {np.arange(last + 1).mean()}, 3)",
        "general": f"exponential({1 / mean})",
        "slope": f"normal(0, {size})",
    } | change
    places = ['"Intercept"', '"sd"', '"sd", "week", "pupil"']
    pairs = zip(parts.values(), places, strict=True)
    return f"c({', '.join(f'set_prior({law!r}, {place})' for law, place in pairs if law)})"


def brms_priors(p):
    return _script(p)


def wrong_brms_priors(p):
    last, start, gain, mean, size = p("weeks 0 to #~score of #~gain of #~mean #~half-normal(#)")
    return {
        "default": _script(p, general=""),
        "week_zero": _script(p, centre=f"normal({start}, 3)"),
        "last_week": _script(p, centre=f"normal({start + gain * last}, 3)"),
        "intercept": _script(p, centre=f"normal({start + gain * last / 2}, 9)"),
        "mean_as_rate": _script(p, general=f"exponential({mean})"),
        "intercept_scale": _script(p, general=f"normal(0, {mean})"),
        "same_scales": _script(p, slope=""),
        "as_variance": _script(p, slope=f"normal(0, {size**2})"),
        "slope_scale": _script(p, slope="normal(0, 7)"),
    }
