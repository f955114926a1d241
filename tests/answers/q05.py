import math
import re

import numpy as np
from scipy import integrate, stats

import covprior as cp

from . import lkj


def area(alpha, low=-1, high=1):
    """The area under (1 - rho^2)^(alpha - 1), with rho = sin(t)."""
    ends = [math.asin(min(max(end, -1), 1)) for end in (low, high)]
    return integrate.quad(lambda t: math.cos(t) ** (2 * alpha - 1), *ends)[0]


def density_ratio(p):
    *determinants, eta = p("determinants # and #~eta = #")
    rho = np.sqrt(1 - np.array(determinants))
    return np.divide(*stats.beta.pdf((rho + 1) / 2, eta, eta))


def beyond_point_six(p):
    eta, end = p("eta = #"), p("P(0.6 < ~ < #)", 1)
    return (2 if "lvert" in p else 1) * area(eta, 0.6, end) / area(eta)


def lkj_density(p):
    width, other = p("of width #", 1), p("LKJ(#)", 0)

    def density(rho, eta):
        return (1 - rho * rho) ** (eta - 1) / area(eta)

    return lambda rho, eta: width * density(rho, eta) / (density(rho, other) if other else 1)


def small_eta_means(p):
    assert p("lkj(#)") < 1
    return [p.pick("either sign are more|near zero is less|just as likely|lowest at")]


def same_density(p):
    def log_density(a, b, c):
        return cp.LKJ(dim=3, eta=p("eta = #")).logpdf([[1, a, c], [a, 1, b], [c, b, 1]])

    given = log_density(*p("= (#, #, #)"))
    return p.pick(lambda t: np.isclose(log_density(*map(float, re.findall(r"-?[\d.]+", t))), given))


def _extremes(p):
    strong, rare, moderate, common = p("> #) is at most #~> #) is at least #")
    statements = [(strong, 1 - rare), (moderate, 1 - common)]
    return [cp.LKJ.from_statement(dim=2, within=x, prob=prob) for x, prob in statements]


def cautious_lkj(p):
    return _extremes(p)[0]  # It meets the first condition exactly.


def wrong_cautious_lkj(p):
    loosest, tightest = _extremes(p)
    _, _, limit, common = p("> #) is at most #~> #) is at least #")
    misread = cp.LKJ.from_statement(dim=2, within=limit, prob=common)
    return {
        "dimension": lkj(3, loosest.eta),
        "backwards": lkj(2, 0.5),
        "flat": lkj(2, 1),
        "habit": lkj(2, 2),
        "outside_as_within": lkj(2, misread.eta),
        "too_loose": lkj(2, 0.99 * loosest.eta),
        "too_strict": lkj(2, 1.01 * tightest.eta),
    }
