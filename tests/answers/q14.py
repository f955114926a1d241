import re

import numpy as np
from scipy import stats

import covprior as cp
from covcourse.questions.collect import plain

from . import scale


def reweighted_mean(p):
    old, *draws, new = p("with LKJ(#)~: #, #, # and #. Reweight them to LKJ(#)")
    before, after = (stats.beta(eta, eta, -1, 2).pdf(draws) for eta in (old, new))
    return sum(after / before * draws) / sum(after / before)


def weights_worth(p):
    is_normal = "exponential" not in p
    number = p("with half-normal(#)") if is_normal else p("with mean #")

    def worth(tau, s):
        old = stats.norm.logpdf(tau, 0, number) if is_normal else -tau / number
        w = np.exp(stats.norm.logpdf(tau, 0, s) - old)
        return len(tau) / (1 + w.var() / w.mean() ** 2)

    return worth


def must_refit(p):
    """Only a new density for the same parameter, on values that it could take, will do."""
    top = p("uniform from 0 to # ms")

    def is_beyond(text):
        bound = re.search(r"uniform prior from 0 to (\d+)", text)
        return float(bound[1]) > top if bound else not text.startswith("Use ")

    return p.pick(is_beyond)


def table_reading(p):
    assert len(re.findall(r"^\|.*\|$", p.text, re.M)) == 7  # It is still a table.
    if "| ? |" in p:
        return p.pick("not been checked")
    lows = np.array(re.findall(r"\((-?[\d.]+) to", p.text), float).reshape(5, 2)
    assert (lows[0] > 0).all() and (lows != 0).all()
    effect, correlation = (lows > 0).all(axis=0)
    if effect and correlation:
        return p.pick("both clearly")
    return p.pick("^The effect is" if effect else "^The correlation is")


def pilot_factor(p):
    """From the variance of a sample variance, by the delta method."""
    groups, tau, noise = p("with # subjects~at # ms~error of # ms")
    of_variance = stats.chi2(groups - 1, scale=(tau**2 + noise**2) / (groups - 1)).std()
    return np.exp(stats.norm.ppf(0.95) * of_variance / (2 * tau**2))


def _parts(p):
    estimate, low, high, factor = p("as # ms~from # to #~factor of #")
    own = np.ptp(np.log([low, high])) / np.ptp(stats.norm.interval(0.95))
    return estimate, own, np.log(factor) / stats.norm.ppf(0.95)


def next_prior(p):
    estimate, own, between = _parts(p)
    ends = stats.norm.interval(0.8, np.log(estimate), np.sqrt(own**2 + between**2))
    return cp.scale_between(*np.exp(ends), prob=0.8)


def wrong_next_prior(p):
    median, own, between = _parts(p)
    widths = {"not_widened": own, "between_alone": between, "added": own + between, "width": 2}
    widths |= {"variance": own**2 + between**2, "as_ninety": np.hypot(own * 1.1915, between)}
    wrong = {name: scale("lognorm", median, s=s) for name, s in widths.items()}
    centre = scale("lognorm", np.log(median), s=np.hypot(own, between))
    wrong["loc"] = plain(stats.lognorm(np.hypot(own, between), median))
    return wrong | {"family": scale("halfnorm", median), "centre": centre}
