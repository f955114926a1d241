"""Seeded formulas and priors that nobody chose, on the awkward data."""

import numpy as np
from brms_cases import Case

VARIABLES = ["x", "my.var", "a", "c", "flag", "dose", "I(flag)", "factor(h)", "log(x)", "I(x^2)"]
FAMILIES = [
    ("y", "gaussian", "sigma"),
    ("wide", "lognormal", "sigma"),
    ("rt", "shifted_lognormal", "ndt"),
    ("count", "negbinomial", "shape"),
    ("count", "zero_inflated_poisson", "zi"),
    ("rating", "cumulative", "disc"),
    ("ok", 'bernoulli("probit")', ""),
    ("wide", "student", "nu"),
    ("wide", "weibull", "shape"),
]
LAWS = ["normal(0, 2)", "normal(1, 0.5)", "student_t(4, 0, 3)", "cauchy(0, 1.5)", "logistic(1, 2)"]
BEYOND = [
    ("y", "mixture(gaussian, gaussian)", ["mu1", "mu2", "sigma2"]),
    ("wide", "mixture(lognormal, nmix = 3)", ["mu1", "mu2", "mu3", "sigma1"]),
    ("c", "categorical", ["muw1", "muw2"]),
    ("c", "categorical(refcat = 'w1')", ["muW3", "muw2"]),
    ("y", "student", ["sigma", "nu"]),
    ("rating", "sratio(threshold = 'equidistant')", ["disc"]),
]
SPECIAL = ["(1 | dose)", "(x | dose)", "s(x) + (1 | dose)", "(1 | gr(dose, dist = 'student'))"]
OTHER_PRIORS = [
    *(
        "lkj(8), class = corr",
        "lkj(8), class = Cor",
        "lkj(8), class = rescor",
        "lkj(8), class = corme",
    ),
    *("normal(0, 1), class = SD", "normal(0, 1), group = g", "normal(0, 1), class = sds"),
    *("normal(0, 1), class = Intercept, group = g", "normal(0, 1), class = sigma"),
    *("normal(0, 1), class = sigma1", "gamma(2, 1), class = nu", "normal(0, 1), class = delta"),
    *("gamma(2, 1), class = df, group = dose", "normal(0, 1), dpar = sigma", "normal(0, 1)"),
    *("dirichlet(2), class = theta", "normal(0, 1), dpar = mu2", "normal(0, 1), class = Intercept"),
]


def right_side(rng, depth):
    if depth == 0 or rng.random() < 0.2:
        return str(rng.choice(["0", "1"] if rng.random() < 0.15 else VARIABLES))
    first, second = right_side(rng, depth - 1), right_side(rng, depth - 1)
    forms = ["{} + {}"] * 5 + ["{} * {}", "{}:{}", "({}):({})", "({}) * ({})", "{} - {}", "({})/{}"]
    forms += ["({} + {})^2", "{} + -{}", "({}) %in% {}"]
    return rng.choice(forms).format(first, second)


def formula_for(rng, depth):
    parts = [right_side(rng, depth)]
    for group in rng.choice(["h", "g:site", "site/h"], rng.integers(2)).tolist() + ["g"]:
        bar = rng.choice(["|", "|", "||", f"| {group} |" if len(group) == 1 else "|"])
        parts.append(f"({right_side(rng, 1)} {bar} {group})")
    parts += ["offset(x)"] * rng.choice([0, 0, 0, 1, 2])
    return " + ".join(rng.permutation(parts))


def priors_for(rng, dpar):
    places = ['class = "b"', 'class = "sd"', 'class = "sd", group = "g"']
    if dpar:
        places += [f'{place}, dpar = "{dpar}"' for place in places]
    bounds = ["", "", ", lb = 0", ", ub = 4", ", lb = 0.5, ub = 6"]
    calls = [
        f'set_prior("{rng.choice(LAWS)}", {place}{rng.choice(bounds)})'
        for place in rng.choice(places, rng.integers(3), replace=False)
    ]
    others = [
        "prior(lkj(2), class = cor)",
        "prior(gamma(2, 4), class = sd, group = g, coef = Intercept)",
        "prior(normal(3, 2), class = Intercept)",
    ]
    return " + ".join(calls + [call for call in others if rng.random() < 0.2])


def beyond(count, seed):
    """Models that are read at the covariance level, some with a prior that has no place."""
    rng, cases = np.random.default_rng(seed), []
    for _ in range(count):
        outcome, family, parameters = BEYOND[rng.integers(len(BEYOND))]
        named = rng.permutation(parameters)[: rng.integers(3)]
        parts = [f"{outcome} ~ {special_side(rng)} + {rng.choice(SPECIAL)}"]
        parts += [f"{name} ~ {special_side(rng)}" for name in named]
        parts += ["cmc = FALSE"] if rng.random() < 0.15 else []
        dpars = ["", *(f", dpar = {name}" for name in parameters)]
        calls = [f"prior({rng.choice(LAWS)}, class = sd{rng.choice(dpars)})"]
        calls += ["prior(lkj(3), class = cor)", f"prior({rng.choice(OTHER_PRIORS)})"]
        prior = " + ".join(call for call in calls if rng.random() < 0.5)
        cases.append(Case("awkward", f"bf({', '.join(parts)})", family, prior))
    return cases


def special_side(rng):
    """It always has a slope and an intercept, since priors on those are not looked into."""
    effects = rng.choice(["1", "x", "a", "0 + a", "x + flag"])
    terms = ["1", "({} | g)", "({} | p | g)", "({} | p | g)", "({} || h)", "({} | mm(g, h))"]
    terms += ["({} | mm(g:site, h:site))", "({} | q | mm(h:a, g))", "({} | gr(site:h))"]
    return f"my.var + {rng.choice(terms).format(effects)}"


def generated(count, seed):
    rng, cases = np.random.default_rng(seed), []
    for _ in range(count):
        outcome, family, dpar = FAMILIES[rng.integers(len(FAMILIES))]
        dpar = dpar if rng.random() < 0.4 else ""
        parts = [f"{outcome} ~ {formula_for(rng, 2)}"]
        parts += [f"{dpar} ~ {formula_for(rng, 1)}"] if dpar else []
        parts += ["center = FALSE"] if rng.random() < 0.15 else []
        cases.append(Case("awkward", f"bf({', '.join(parts)})", family, priors_for(rng, dpar)))
    return cases
