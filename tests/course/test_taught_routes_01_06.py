"""Sheets 01 to 06 accept the routes that their lessons teach, from the words of the prompt.

`tests/answers` holds one more route for each question, and `test_bank.py` runs the model answer.
A simulation often misses a number by more than 0.5%, so those prompts ask for the exact value.
"""

import math
import re

import numpy as np
import pytest
from answers import Prompt
from scipy import integrate, optimize, special, stats

import covprior as cp
from covcourse import bank
from covcourse.exercises import Variant
from covcourse.questions import Choice
from covcourse.questions.collect import collect

SEEDS = 20
UNIFORM = cp.LKJ(dim=2, eta=1)


def density(rho, eta):
    constant = special.gamma(eta + 0.5) / (np.sqrt(np.pi) * special.gamma(eta))
    return constant * (1 - rho**2) ** (eta - 1)


def beta_within(alpha, limit):
    return 2 * stats.beta.cdf((limit + 1) / 2, alpha, alpha) - 1


def yield_covariance(p):
    *tau, rho = p("tau_0 = #~tau_1 = #~rho = #")
    yield "D R D", (np.diag(tau) @ [[1, rho], [rho, 1]] @ np.diag(tau))[0, 1]


def reading_parts(p):
    Sigma = np.reshape(p(r"} # & # \\ # & #"), (2, 2))
    tau = np.sqrt(np.diag(Sigma))
    yield "roots of the diagonal", np.append(tau, Sigma[0, 1] / tau.prod())


def build_covariance(p):
    crowns, days = p("at # crowns", 1), p("over # days", 1)

    def converted(tau):
        return crowns * tau * np.append(np.ones(len(tau) - 1), days)

    yield "products", lambda tau, R: np.outer(converted(tau), converted(tau)) * R


def largest_covariance(p):
    v0, v1 = p("*variances* # and #")
    yield "product of the scales", np.sqrt(v0) * np.sqrt(v1)
    yield "zero determinant", optimize.brentq(lambda c: np.linalg.det([[v0, c], [c, v1]]), 0, 99)


def spread_at_four(p):
    *tau, rho = p("tau_0 = #~tau_1 = #~rho = #")
    S = cp.covariance(tau, [[1, rho], [rho, 1]])
    yield "entries of Sigma", np.sqrt(S[0, 0] + 8 * S[0, 1] + 16 * S[1, 1])


def mean_variance(p):
    scale = cp.half_normal(p("s = #"))
    yield "cov_mean", cp.JointPrior([scale, scale], UNIFORM).cov_mean()[0, 0]


def covariance_sd(p):
    s0, s1 = p("s_0 = #~s_1 = #")
    yield "a third as 0.333", np.sqrt(s0**2 * s1**2 * 0.333)


def share_above(p):
    named = re.findall(r"tau_\d (half-normal|exponential|uniform)", p.text) or ["half-normal"] * 2
    laws = {"half-normal": stats.halfnorm, "exponential": stats.expon, "uniform": stats.uniform}
    first, second = (laws[name] for name in named)
    low, high = p(r"\rho uniform between # and #", (-1, 1))

    def answer(s0, s1, limit, n, rng):
        tau0 = first.rvs(scale=s0, size=n, random_state=rng)
        tau1 = second.rvs(scale=s1, size=n, random_state=rng)
        cov = tau0 * tau1 * rng.uniform(low, high, n)
        return np.mean((abs(cov) if "*absolute*" in p else cov) > limit)

    yield "SciPy's draws", answer


def clinic_scale(p):
    percent, limit = p("are #% sure~below #")
    z = stats.norm.ppf(0.5 + percent / 200)
    yield "normal quantile", cp.half_normal(limit / z)
    yield "quantile from a table", stats.halfnorm(scale=limit / round(z, 2))


def two_point_sizes(p):
    coin = cp.discrete(p("is # or #"), [0.5, 0.5])
    priors = [cp.JointPrior([coin, coin], UNIFORM, scale_dependence=d) for d in (0, 1)]
    yield "cov_abs_mean", [prior.cov_abs_mean()[0, 1] for prior in priors]


def tied_mean(p):
    negative, positive = p("both scales are #~both are #")
    coin = cp.discrete(sorted([negative, positive]), [0.5, 0.5])
    sign = np.sign(positive - negative)
    prior = cp.JointPrior([coin, coin], UNIFORM, scale_dependence=1, corr_dependence=sign)
    yield "cov_mean", prior.cov_mean()[0, 1]


def mean_abs_covariance(p):
    if "otherwise" in p:
        first, prob, second = p("correlation is # with probability # and #")
        size = prob * abs(first) + (1 - prob) * abs(second)
    else:
        low, high = p("uniform between # and #", (-1, 1))
        size = high / 2 if high > 0 else -(low + high) / 2
    yield "middle of the range", lambda v0, v1, table: size * (v0 @ table @ v1)


def linked_prior(p):
    *means, low, high = p("with mean #,~with mean #;~between # and #")
    scales = [cp.exponential(mean=mean) for mean in means]
    priors = (cp.JointPrior(scales, UNIFORM, scale_dependence=k / 20) for k in range(21))
    yield "first that fits", next(x for x in priors if low <= x.cov_abs_mean()[0, 1] <= high)


def three_determinant(p):
    a, b, c = p("rho_{01} = #~rho_{12} = #~rho_{02} = #")
    R = np.array([[1, a, c], [a, 1, b], [c, b, 1]])
    yield "centre and half-width", (1 - a**2) * (1 - b**2) - (c - a * b) ** 2
    yield "check_correlation", cp.check_correlation(R).determinant
    yield "product of eigenvalues", np.linalg.eigvalsh(R).prod()


def third_range(p):
    unit = np.prod(p("and 2 are # and #", 1))

    def answer(a, b):
        low, high = unit * np.sort(np.roots([-1, 2 * a * b, 1 - a**2 - b**2]).real)
        if "(centre, half_width)" in p:
            return np.array([low + high, high - low]) / 2
        return [low, high - low if "(low, width)" in p else high]

    yield "roots of the determinant", answer


def lowest_common(p):
    q, tau = p("# effects"), p("SD of #", 1)
    v, off = np.ones(q), 1 - np.eye(q)
    yield "variance of the sum", -(tau**2) * (v @ v) / (v @ off @ v)


def density_ratio(p):
    *determinants, eta = p("determinants # and #~eta = #")
    first, second = ([[1, rho], [rho, 1]] for rho in np.sqrt(1 - np.array(determinants)))
    prior = cp.LKJ(dim=2, eta=eta)
    yield "logpdf", np.exp(prior.logpdf(first) - prior.logpdf(second))


def beyond_point_six(p):
    eta, end, sides = p("eta = #"), p("P(0.6 < ~ < #)", 1), 2 if "lvert" in p else 1
    prior = cp.LKJ(dim=2, eta=eta)
    inside = prior.prob_within(end) if end < 1 else 1
    yield "quad", sides * integrate.quad(density, 0.6, end, args=(eta,))[0]
    yield "prob_within", sides * (inside - prior.prob_within(0.6)) / 2
    yield "sf", sides * -np.diff(prior.marginal().sf([0.6, end]))[0]


def lkj_density(p):
    width, other = p("of width #", 1), p("LKJ(#)", 0)

    def with_math(rho, eta):
        return math.gamma(eta + 0.5) / math.gamma(0.5) / math.gamma(eta) * (1 - rho**2) ** (eta - 1)

    for name, f in {"SciPy's gamma": density, "math's gamma": with_math}.items():
        yield name, lambda rho, eta, f=f: width * f(rho, eta) / (f(rho, other) if other else 1)


def cautious_lkj(p):
    strong, rare, moderate, common = p("> #) is at most #~> #) is at least #")
    etas = np.arange(10, 300) / 10
    fits = (1 - beta_within(etas, strong) <= rare) & (1 - beta_within(etas, moderate) >= common)
    yield "first tenth that fits", cp.LKJ(dim=2, eta=etas[fits][0])
    yield "last tenth that fits", cp.LKJ(dim=2, eta=etas[fits][-1])
    yield "second statement", cp.LKJ.from_statement(dim=2, within=moderate, prob=1 - common)


def correlation_sd(p):
    slopes, eta = p("and # random slopes~LKJ(#)")
    alpha = eta - 1 + (slopes + 1) / 2
    yield "stretched Beta", 2 * stats.beta.std(alpha, alpha)


def chance_within(p):
    centre, floor = p(r"\rho - #", 0), p(r"P(# < \rho", 0)

    def answer(q, eta, limit):
        ends = (floor, limit) if floor else (centre - limit, centre + limit)
        alpha = eta - 1 + q / 2
        low, high = stats.beta.cdf(ends, alpha, alpha, loc=-1, scale=2)
        return high - low

    yield "stretched Beta", answer


def patient_lkj(p):
    levels, percent, limit = p("with # levels~are #% sure~weaker than #")
    q = levels + ("for time" in p) + ("for dose" in p)
    alpha = cp.LKJ.from_statement(dim=2, within=limit, prob=percent / 100).eta
    yield "alpha from two effects, as printed", cp.LKJ(dim=q, eta=round(alpha, 2) + 1 - q / 2)


def least_possible(p):
    q, limit = p("For # effects~< #)")
    yield "the lesson's smallest eta", cp.LKJ(dim=q, eta=0.001).prob_within(limit)
    yield "Beta", beta_within(q / 2 - 1, limit)
    yield "quad", integrate.quad(density, -limit, limit, args=(q / 2 - 1,))[0]


def rows_to_correlation(p):
    times, plus = p("diagonal entry by #", 1), p("first add #", 0)

    def answer(L):
        np.fill_diagonal(L, times * np.diag(L) + plus)
        L /= np.linalg.norm(L, axis=1, keepdims=True)
        return L @ L.mT

    yield "in place", answer


QUESTIONS = [q for sheet in bank.sheets()[:6] for q in bank.questions(sheet)]
# test_rounding.py has every route to is_valid.
NAMES = [q.name for q in QUESTIONS if not isinstance(q, Choice) and q.name != "is_valid"]


@pytest.mark.parametrize("name", NAMES)
def test_every_taught_route_passes(name):
    drawn = [bank.question(name, Variant(seed=seed)) for seed in range(SEEDS)]
    refused = [
        (route, question.variant)
        for question in [bank.question(name), *drawn]
        for route, answer in globals()[name](Prompt(question))
        if not question.accepts(collect({"x": answer}, "x", question.calls()))
    ]
    assert not refused
