"""Sheets 07 to 12: the routes that the lessons teach pass, in each variant.

A route reads a `Prompt` and yields answers. `tests/answers` has one more for each question.
"""

import re

import numpy as np
import pytest
from answers import Prompt
from scipy import special, stats

import covprior as cp
from covcourse import bank
from covcourse.exercises import Variant
from covcourse.questions.collect import collect

FORMULA = "pressure ~ week + (1 + week | patient) + (1 | clinic)"
ROW = np.arange(96)
TRIAL = {"clinic": ROW // 16, "patient": ROW // 4, "week": 4 * (ROW % 4)}
ROUTES = {}


def route(seeds=20):
    def register(answers):
        ROUTES[answers.__name__] = answers, seeds
        return answers

    return register


def drafted(p):
    script = re.search("```r(.*?)```", p.text, re.S)[1]
    rows = TRIAL | {"pressure": ROW}
    return cp.Model.from_brms(FORMULA, rows, family="gaussian", prior=script)


def template(low, high):
    """The distribution as lesson 12's template prints it, with two decimals."""
    low, high = np.log([low, high])
    return f"lognormal({(low + high) / 2:.2f}, {(high - low) / (2 * 1.645):.2f})"


@route()
def score_sd(p):
    s0, s1, sigma, month = p("s_0 = #~s_1 = #~residual SD is #~at month #")
    yield np.sqrt(cp.half_normal(s0).moment(2) + month**2 * cp.half_normal(s1).moment(2) + sigma**2)


@route()
def per_day_scale(p):
    days = 7 if "weeks" in p else p("of # days")
    yield cp.half_normal(float(f"{p('s = #') / days:.2g}"))  # The lesson keeps two digits.


@route(8)
def share_of_huge_rates(p):
    tau0 = p("normal with SD #", 0)

    def by_scipy(s1, x, factor, n, rng):
        law = stats.uniform if "scale is uniform" in p else stats.halfnorm
        b1 = rng.normal(0, law.rvs(scale=s1, size=n, random_state=rng))
        rate = np.exp(1.1 - 0.1 * x + rng.normal(0, tau0, n) + b1 * x)
        typical = np.exp(1.1 - 0.1 * x)
        low = rate < typical / factor if "or less than" in p else False
        return np.sum((rate > factor * typical) | low) / n

    yield by_scipy


@route()
def centred_rho(p):
    tau0, tau1, rho, x = p("tau_0 = #~tau_1 = #~rho = #~x - #")
    variance = tau0**2 + 2 * x * tau0 * tau1 * rho + x**2 * tau1**2
    yield (tau0 * tau1 * rho + x * tau1**2) / (np.sqrt(variance) * tau1)
    Sigma = cp.recentre(cp.covariance([tau0, tau1], [[1, rho], [rho, 1]]), at=x)
    yield round(cp.decompose(Sigma)[1][0, 1], 4)  # As the lesson prints it.


@route()
def wishart_wall(p):
    *entries, k, limit = p("S_{00} = #~S_{11} = #~tau_# is below #")
    yield np.exp(-entries[int(k)] / limit**2 / 2)
    yield stats.chi2(2).sf(entries[int(k)] / limit**2)


@route()
def decov_scales(p):
    sigma, finish = p("residual SD of #", 1), np.max if "largest" in p else np.asarray
    yield lambda size, shares: finish(np.sqrt(shares * shares.size * (sigma * size) ** 2))


@route()
def obtained_mean(p):
    m, n = p("Beta(#, #)")
    yield (m - n) / (m + n + 1)
    yield stats.beta(m + 0.5, n + 0.5, loc=-1, scale=2).mean()


@route(10)
def wishart_stand_in(p):
    q, median = p("with # effects~median of #")
    for scale in (
        cp.half_normal(median / 0.674),
        cp.half_cauchy(median),
        cp.exponential(rate=np.log(2) / median),
        cp.half_t(2, median / cp.half_t(2, 1).median()),
    ):
        yield cp.JointPrior([scale] * q, cp.LKJ(dim=q, eta=2 - q / 2))


@route()
def grid_posterior(p):
    event = re.search(r"probability that (\S+) ([<>]) (-?[\d.]*\d)", p.text)
    between = p(r"probability that # < \rho < #", [])

    def by_determinants(rho, likelihood, eta):
        weights = likelihood * np.linalg.det([[[1, r], [r, 1]] for r in rho]) ** (eta - 1)
        posterior = weights / weights.sum()
        if "an array of posterior" in p:
            return posterior
        values = abs(rho) if "lvert" in p else rho**2 if "rho^2" in p else rho
        if between:
            return posterior[rho < between[1]].sum() - posterior[rho <= between[0]].sum()
        if event:
            above = posterior[values > float(event[3])].sum()
            return above if event[2] == ">" else 1 - above
        return posterior @ values

    yield by_determinants


@route()
def groups_needed(p):
    J = np.arange(2, 500)
    yield J[1 / np.sqrt(J - 1) <= p("no more than #")][0]


@route()
def subtracted_rho(p):
    fitted, noise = np.reshape(p(r"} # & # \\ # & #~} # & # \\ # & #"), (2, 2, 2))
    M = fitted - noise
    yield round(M[0, 1] / np.sqrt(M[0, 0] * M[1, 1]), 2)  # As the lesson prints it.


@route(10)
def school_prior(p):
    years, percent, *limits, weak = p("to year #~are #% sure~below #~below #~below #~than #")
    limits[1] /= years
    prob = percent / 100
    corr = cp.LKJ.from_statement(dim=3, within=weak, prob=prob)
    for scale in (
        lambda limit: cp.half_normal(limit / round(stats.norm.ppf((1 + prob) / 2), 2)),
        lambda limit: cp.scale_between(limit / 4, limit, prob=2 * prob - 1),
    ):
        yield cp.JointPrior([scale(limit) for limit in limits], corr)


@route()
def non_centred(p):
    sigma, time = p("residual SD, which is #", 1), p("at time #", 0)

    def finish(b):
        return b[:, :2] @ [1, time] if time else sigma * b

    yield lambda tau, L, u: finish((np.diag(tau) @ L @ u.T).T)
    yield lambda tau, L, u: finish(u @ (tau[:, None] * L).T)
    yield lambda tau, L, u: finish(tau * (L @ u[:, :, None])[:, :, 0])


@route()
def stan_mean_scale(p):
    rate, size = p("exponential(#)~normal(0, #)")
    yield [cp.exponential(rate=rate).mean(), cp.half_normal(size).mean()]
    yield [1 / rate, 0.8 * size]


@route()
def parameter_count(p):
    """Count columns, by the lesson's table."""
    tasks, voices = p("with # levels~with # levels")
    q = 1 + 1 + (tasks - 1) * (2 if "time * task" in p else 1)
    yield [q + voices + (2 if "school/class" in p else 1), q * (q - 1) / 2]


@route()
def effect_error(p):
    subjects, items, by_subject, by_item, sigma = p("Each of #~each of #~SD of #~and # ms~= #")
    parts = by_subject**2 / subjects, by_item**2 / items, 2 * sigma**2 / (subjects * items / 2)
    yield np.sqrt(np.round(parts, 1).sum())  # Each part to one decimal, as in the lesson.


@route()
def accuracy_range(p):
    percent, tau = p("answers #%~tau = #")
    yield special.expit(special.logit(percent / 100) + np.array([-tau, tau]))
    odds = percent / (100 - percent) * np.exp([-tau, tau])
    yield odds / (1 + odds)


@route()
def condition_variances(p):
    *codes, s0, s1 = p("numbers # and #~half-normal(#)~half-normal(#)")
    yield s0**2 + np.square(codes) * s1**2


@route(5)
def brms_priors(p):
    last, start, gain, mean, size = p("weeks 0 to #~score of #~gain of #~mean #~half-normal(#)")
    intercept = f"prior(normal({start + gain * last / 2}, 3), class = Intercept)"
    yield f"""priors <- c({intercept}, prior(normal(0, {size}), class = sd, group = pupil),
        prior(exponential({1 / mean}), class = sd, group = pupil, coef = Intercept))"""
    scales = [cp.exponential(mean=mean), cp.half_normal(size)]
    prior = cp.JointPrior(scales, cp.LKJ(dim=2, eta=1), names=["Intercept", "week"])
    lines = re.findall(r"set_prior\(.*\)", str(cp.export(prior, "brms", group="pupil")))
    yield " + ".join([intercept, *lines])


@route(10)
def change_limit(p):
    (patient,) = (term for term in drafted(p).terms if len(term.names) == 2)
    yield 12 * 1.96 * np.sqrt(patient.prior.scales[1].moment(2))


@route(3)
def share_outside(p):
    low, high = p("from # to # mmHg")
    model = drafted(p)
    yield round(cp.audit(model, plausible=(low, high)).evidence["prior"].outside.value, 2)
    y = cp.prior_predictive(model, n=4000, rng=1).y
    yield round(np.mean((y < low) | (y > high)), 2)


@route(10)
def trial_model(p):
    low, high, *ends, clinic, sigma = p("between # and #~" * 3 + "below #~sigma at #")
    rest = f"""prior(constant(-0.5), class = b, coef = week) + prior(lkj(2), class = cor) +
        prior({template(*ends[:2])}, class = sd, group = patient, coef = Intercept) +
        prior({template(ends[2] / 12, ends[3] / 12)}, class = sd, group = patient, coef = week) +
        prior(normal(0, {clinic / 1.96:.2f}), class = sd, group = clinic) +
        prior(constant({sigma}), class = sigma)"""
    middle, sd = (low + high) / 2, (high - low) / (2 * 1.645)
    for fixed, line in (
        ("~", f"prior(normal({middle - 0.5 * 6}, {sd:.2f}), class = Intercept)"),
        ("~ 0 + Intercept +", f"prior(normal({middle}, {sd:.2f}), coef = Intercept)"),
    ):
        formula = FORMULA.replace("~", fixed)
        yield cp.Model.from_brms(formula, TRIAL, family="gaussian", prior=f"{line} + {rest}")


@route(10)
def slope_line(p):
    low, high = p("between # and #")
    yield f"prior({template(low, high)}, class = sd, group = patient, coef = week)"
    scales = [cp.half_normal(1), cp.scale_between(low, high, prob=0.9)]
    prior = cp.JointPrior(scales, cp.LKJ(dim=2, eta=2), names=["Intercept", "week"])
    yield re.search(r'set_prior\(.*"week".*\)', str(cp.export(prior, "brms", group="patient")))[0]


@route(2)
def two_widths(p):
    subjects, days = p("first # subjects~first # days")
    subject, day, reaction = cp.sleepstudy()
    rows = (np.arange(180) < 10 * subjects) & (day < days)
    ones = np.ones((rows.sum(), 1))
    data = {"y": reaction[rows], "X": ones, "Z": ones, "groups": subject[rows]}
    priors = {"wide": cp.half_normal(50), "narrow": cp.half_normal(2)}
    table = cp.sensitivity(priors, **data, sigma=cp.half_normal(50), rng=1).table
    yield [round(table[name]["half-width"], 1) for name in list(table)[:2]]


@pytest.mark.parametrize("name", ROUTES)
def test_every_taught_route_passes(name):
    answers, seeds = ROUTES[name]
    drawn = (bank.question(name, Variant(seed=seed)) for seed in range(seeds))
    for question in [bank.question(name), *drawn]:
        given = [collect({"x": x}, "x", question.calls()) for x in answers(Prompt(question))]
        assert given
        for k, answer in enumerate(given):
            assert question.accepts(answer), (k, question.variant, question.judge(answer))


@pytest.mark.parametrize(
    "name",
    [
        "score_sd",
        "wishart_wall",
        "obtained_mean",
        "stan_mean_scale",
        "effect_error",
        "condition_variances",
    ],
)
def test_the_prompt_asks_for_the_exact_value_where_the_lesson_also_simulates(name):
    """A simulation of the lesson's size often misses by more than the tolerance."""
    assert "exact" in Prompt(bank.question(name))
