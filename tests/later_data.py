"""Real data that come after the plan, and that do not mean what the planned data meant."""

import pandas as pd

import covprior as cp

PLAN = pd.DataFrame(
    {
        "cond": ["easy", "hard"] * 4,
        "cue": ["no", "no", "yes", "yes"] * 2,
        "list": ["01", "02", "02", "01"] * 2,
        "late": [True, False, False, False] * 2,
        "x": [0.5, 1, 2, 4] * 2,
        "week": [1, 2] * 4,
        "side": [-0.5, 0.5, 0.5, -0.5] * 2,
        "load": [-1 / 3, 0, 1 / 3, 0] * 2,
        "id": ["s1"] * 4 + ["s2"] * 4,
        "acc": [0, 1] * 4,
        "said": ["correct", "error"] * 4,
        "n": [0, 3] * 4,
        "stars": [1, 2, 3, 3] * 2,
    }
)


def planned(formula, frame, family, centred=True):
    prior = "prior(normal(0, 1), class = sd) + prior(normal(0, 1))"
    if centred:
        prior += " + prior(normal(0, 1), class = Intercept)"
    formula = formula if centred else f"bf({formula}, center = FALSE)"
    return cp.Model.from_brms(formula, frame, family=family, prior=prior)


BINARY = planned("acc ~ cond + cue + list + late + x + factor(week) + (1 | id)", PLAN, "bernoulli")
LABELLED = planned("said ~ x + (1 | id)", PLAN, "bernoulli")
COUNTS = planned("n ~ x + (1 | id)", PLAN, "poisson")
RATINGS = planned("stars ~ x + (1 | id)", PLAN, "cumulative")
UNRUN = planned("hit ~ x + (1 | id)", PLAN, "bernoulli")
CODED = planned("n ~ side + offset(log(week)) + (0 + I(load^2) + x | id)", PLAN, "poisson")
# Each has the model, the later data, and words of the refusal in Python and in R.
LATER = {
    "capitals": (BINARY, PLAN.assign(cond=PLAN.cond.str.title()), "levels.*cond"),
    "new level": (BINARY, PLAN.assign(cond=[*PLAN.cond[:7], "medium"]), "levels.*cond"),
    "lost level": (BINARY, PLAN.assign(cond="hard"), "levels.*cond"),
    "numbers for labels": (BINARY, PLAN.assign(cue=[0, 0, 1, 1] * 2), "levels.*cue"),
    "lost zero": (BINARY, PLAN.assign(list=PLAN.list.astype(int)), "levels.*list"),
    "other truth": (BINARY, PLAN.assign(late=[1, 2] * 4), "late"),
    "other weeks": (BINARY, PLAN.assign(week=PLAN.week - 1), "levels.*week"),
    "other coding": (CODED, PLAN.assign(side=PLAN.side + 0.5), "codes '?side.*-0.5, 0.5"),
    "doubled coding": (CODED, PLAN.assign(side=2 * PLAN.side), "codes '?side"),
    "further code": (CODED, PLAN.assign(side=[0, *PLAN.side[1:]]), "codes '?side"),
    "lost code": (CODED, PLAN.assign(load=abs(PLAN.load)), "codes '?load"),
    "text for numbers": (BINARY, PLAN.assign(x=["0,5", "1"] * 4), "x'? must hold numbers"),
    "gap": (BINARY, PLAN.assign(x=[None, *PLAN.x[1:]]), "x'? has a missing value"),
    "two spellings": (BINARY, PLAN.assign(id=["s1 ", *PLAN.id[1:]]), "two spellings"),
    "one and two": (BINARY, PLAN.assign(acc=PLAN.acc + 1), "acc must be 0 or 1"),
    "renamed outcome": (BINARY, PLAN.rename(columns={"acc": "Acc"}), "column '?acc"),
    "numbers for answers": (LABELLED, PLAN.assign(said=PLAN.acc), "levels.*said"),
    "fraction": (COUNTS, PLAN.assign(n=PLAN.n + 0.7), "must be a count|integer"),
    "new category": (RATINGS, PLAN.assign(stars=PLAN.stars + 1), "stars must be"),
    "near outcome": (UNRUN, PLAN.assign(Hit=PLAN.acc), "column '?hit"),
    "unplanned labels": (UNRUN, PLAN.assign(hit=PLAN.said), "hit'? must"),
}
# A measurement and an offset may take new values, and a file may round a code.
ALIKE = PLAN.assign(x=PLAN.x + 0.1, week=range(1, 9), load=PLAN.load.round(8))
