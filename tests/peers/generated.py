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
