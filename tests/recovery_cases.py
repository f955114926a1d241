"""Designs on which `recovery` is held against full fits, and whole studies simulated from them."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

import covprior as cp
from covprior.priors import pair_grid as grid
from covprior.toolkit.recovery.planning import find_pair

TASKS = "y ~ 0 + task + stroop + flanker + (0 + task + stroop + flanker | id)"
CROSSED = "y ~ x + (1 + x | id) + (1 + x | item)"
GROWTH = "y ~ x + (1 + x | id)"


def two_tasks(subjects, trials, codes=(-0.5, 0.5)):
    cells = pd.MultiIndex.from_product(
        [range(subjects), ["f", "s"], codes, range(trials)], names=["id", "task", "x", "trial"]
    ).to_frame(index=False)
    return cells.assign(stroop=cells.x * (cells.task == "s"), flanker=cells.x * (cells.task == "f"))


def thinned(rows, least):
    """Each subject keeps its own share of the rows, from `least` to all."""
    rng = np.random.default_rng(1)
    return rows[rng.random(len(rows)) < rng.uniform(least, 1, rows.id.max() + 1)[rows.id]]


def latin_square(subjects, items, lists=1):
    """With several lists, each has items of its own."""
    id_, item = np.divmod(np.arange(subjects * items), items)
    own = item + items * (id_ // 2 % lists)
    return pd.DataFrame({"id": id_, "item": own, "x": (id_ + item) % 2 - 0.5})


def waves(subjects, times):
    return pd.DataFrame({"id": np.repeat(range(subjects), times), "x": [*range(times)] * subjects})


def build(formula, rows, eta=2, scale=50, family="gaussian"):
    priors = f"""c(prior(normal(0, 500), class = b), prior(normal(0, {scale}), class = sd),
                   prior(normal(0, 200), class = sigma), prior(lkj({eta}), class = cor))"""
    if "~ 0 +" not in formula:
        priors += " + prior(normal(0, 500), class = Intercept)"
    return cp.Model.from_brms(formula, rows, family=family, prior=priors)


class Case(NamedTuple):
    """The pair is the last two effects of `id`, and its true correlation is 0.5."""

    formula: str
    rows: pd.DataFrame
    tau: tuple
    sigma: float
    others: float = 0  # The true correlation of every other pair.
    eta: float = 2

    def model(self):
        return build(self.formula, self.rows, self.eta)

    def cov(self):
        R = np.full((len(self.tau),) * 2, float(self.others))
        R[-1, -2] = R[-2, -1] = 0.5
        np.fill_diagonal(R, 1)
        return R * np.outer(self.tau, self.tau)

    def study(self, model, seed):
        """The outcomes, and the part of them that is due to items, whose SDs are 40 and 20."""
        rng, parts = np.random.RandomState(seed), {"item": 0}
        for term in model.terms:
            cov = self.cov() if term.group == "id" else np.diag([40.0, 20.0]) ** 2
            b = rng.standard_normal((len(term.labels), len(cov))) @ np.linalg.cholesky(cov).T
            parts[term.group] = np.sum(term.Z * b[term.index], axis=1)
        noise = stats.norm.rvs(0, self.sigma, len(self.rows), random_state=rng)
        return parts["id"] + parts["item"] + noise, parts["item"]

    def shortcut(self, seeds):
        """The grid's lower end, median and upper end for the same studies, one in each row."""
        model = self.model()
        [term] = [one for one in model.terms if one.group == "id"]
        pair = find_pair(model, "id", term.names[-2:], self.sigma)
        outcomes = np.array([np.subtract(*self.study(model, seed)) for seed in seeds]).T
        y = (pair.weights.T @ outcomes).reshape(-1, 2, len(seeds)) / self.sigma
        studies = grid.summarise(y, pair.A)
        cells = grid.cells_for(pair.A, self.cov()[-2:, -2:])
        return np.transpose(
            grid.intervals(studies, grid.pair_prior(term.prior, pair.places), cells)
        )


CASES = {
    "balanced": Case(TASKS, two_tasks(60, 4), (60, 60, 25, 25), 50),
    "unbalanced": Case(TASKS, thinned(two_tasks(60, 6), 0.15), (60, 60, 25, 25), 40),
    "crossed": Case(CROSSED, latin_square(40, 16), (40, 25), 50),
    "few subjects for each item": Case(CROSSED, latin_square(48, 16, lists=4), (40, 25), 50),
    "four waves": Case(GROWTH, waves(60, 4), (30, 12), 25, eta=1),
    "ten groups": Case(GROWTH, waves(10, 10), (30, 8), 25, eta=1),
    "other effects correlated": Case(TASKS, two_tasks(60, 4), (60, 60, 25, 25), 50, others=0.6),
    "coded 0 and 1": Case(TASKS, two_tasks(60, 4, (0, 1)), (60, 60, 25, 25), 50),
    "coded 0 and 1, like baselines": Case(TASKS, two_tasks(60, 4, (0, 1)), (10, 10, 25, 25), 50),
}
