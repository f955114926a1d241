import contextlib
import math
import re

import numpy as np

import covprior as cp

from . import lkj
from .q05 import area


def correlation_sd(p):
    slopes, eta = p("and # random slopes~LKJ(#)")
    return cp.LKJ(dim=slopes + 1, eta=eta).marginal().std()


def chance_within(p):
    centre, floor = p(r"\rho - #", 0), p(r"P(# < \rho", 0)

    def answer(q, eta, limit):
        low, high = (floor, limit) if floor else (centre - limit, centre + limit)
        return area(eta - 1 + q / 2, low, high) / area(eta - 1 + q / 2)

    return answer


def flat_in_eight(p):
    prior = cp.LKJ(dim=8, eta=p("LKJ(#)"))

    def is_true(text):
        if match := re.search(r"has (?:the|a) (\w+) density.* ([\d.]+)\.", text):
            gap = prior.logpdf(np.eye(8)) - prior.logpdf(np.where(np.eye(8), 1, float(match[2])))
            return match[1] == ("same" if abs(gap) < 1e-9 else "higher" if gap > 0 else "lower")
        if match := re.search(r"under LKJ\((.*)\) for two", text):
            two = cp.LKJ(dim=2, eta=float(match[1]))
            return np.isclose(two.prob_within(0.3), prior.prob_within(0.3))
        return False

    return p.pick(is_true)


def _patient(p):
    levels, percent, limit = p("with # levels~are #% sure~weaker than #")
    return 1 + ("for time" in p) + ("for dose" in p) + levels - 1, limit, percent / 100


def _stated(dim, within, prob):
    return cp.LKJ.from_statement(dim=dim, within=within, prob=prob)


def patient_lkj(p):
    prior = _stated(*_patient(p))
    return cp.LKJ(dim=prior.dim, eta=float(f"{prior.eta:.3g}"))


def wrong_patient_lkj(p):
    q, limit, prob = _patient(p)
    counts = {"every_level": q + 1, "one_short": q - 1, "one_pair": 2, "dimension": 40}
    counts |= {"pairs": q * (q - 1) / 2, "factor_as_one": 3 + ("for dose" in p)}
    shapes = {"misses": 500, "probability_as_eta": prob, "limit_as_eta": limit, "habit": 2}
    statements = {"two_effects": (2, limit, prob), "tail_halved": (q, limit, (1 + prob) / 2)}
    statements |= {"half_limit": (q, limit / 2, prob), "one_sided": (q, limit, 2 * prob - 1)}
    for name, statement in statements.items():
        with contextlib.suppress(ValueError):  # No eta meets it.
            shapes[name] = _stated(*statement).eta
    wrong = {name: lkj(q, eta) for name, eta in shapes.items()}
    return wrong | {name: lkj(dim, 2) for name, dim in counts.items()}


def least_possible(p):
    q, limit = p("For # effects~< #)")
    return cp.LKJ(dim=q, eta=1e-9).prob_within(limit)


def rows_to_correlation(p):
    times, plus = p("diagonal entry by #", 1), p("first add #", 0)

    def answer(A):
        for k in range(len(A)):
            A[k, k] = times * A[k, k] + plus
        return np.array([[u @ v / math.hypot(*u) / math.hypot(*v) for u in A] for v in A])

    return answer
