"""From a formula and its priors, as text, to draws and to a printed audit; beside Bambi.

The floor is the time that NumPy takes to draw one normal for each outcome. Times are CPU times.
"""

import resource
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import numpy as np

import covprior as cp

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from designs import READING_FORMULA, reading_model, reading_rows

DRAWS, PLAUSIBLE = 4000, (150, 2000)
RIGHT = READING_FORMULA.partition("~")[2]
SHARED = RIGHT.replace("| subject", "| p | subject")
COMMON = "prior(normal(0, 0.1)) + prior(normal(0, 0.2), class = sd) + prior(lkj(2), class = cor)"
TIMES = "prior(normal(6, 0.5), class = Intercept)"
SIGMA = "prior(normal(0, 0.5), class = sigma)"
COUNTS = "prior(normal(1.5, 0.5), class = Intercept)"
# Each kind of model: its formula, its family, its further priors, and a plausible range.
KINDS = {
    "lognormal": (f"y ~ {RIGHT}", "lognormal", f"{TIMES} + {SIGMA}", PLAUSIBLE),
    "shifted lognormal": (
        f"y ~ {RIGHT}",
        "shifted_lognormal",
        f"{TIMES} + {SIGMA} + prior(uniform(100, 200), class = ndt, ub = 200)",
        PLAUSIBLE,
    ),
    "sigma ~, with |p|": (
        f"bf(y ~ {SHARED}, sigma ~ 1 + (1 | p | subject))",
        "lognormal",
        f"{TIMES} + prior(normal(-1, 0.3), class = Intercept, dpar = sigma) + "
        "prior(normal(0, 0.2), class = sd, dpar = sigma)",
        PLAUSIBLE,
    ),
    "probit": (f"y ~ {RIGHT}", "bernoulli('probit')", COUNTS, (0.5, 0.999)),
    "seven ratings": (f"y | thres(6) ~ {RIGHT}", "cumulative", "NULL", None),
    "zero-inflated Poisson": (f"y ~ {RIGHT}", "zero_inflated_poisson", COUNTS, (0, 20)),
    "zero-inflated negative binomial": (
        f"y ~ {RIGHT}",
        "zero_inflated_negbinomial",
        f"{COUNTS} + prior(gamma(4, 1), class = shape)",
        (0, 20),
    ),
}


def best_times(jobs, rounds):
    """The contenders take turns, and each gets its best round."""

    def seconds(job):
        start = time.process_time()
        job()
        return time.process_time() - start

    return np.min([[seconds(job) for job in jobs] for _ in range(rounds)], axis=0)


def floor(rows):
    """Draw one normal for each outcome."""
    return np.random.default_rng(0).standard_normal((DRAWS, len(rows)))


def bambi_draws(rows):
    """Bambi has no correlations, so it has a little less to do."""
    import bambi as bmb

    priors = {
        "Intercept": bmb.Prior("Normal", mu=6, sigma=0.5),
        "common": bmb.Prior("Normal", mu=0, sigma=0.1),
        "group_specific": bmb.Prior("Normal", mu=0, sigma=bmb.Prior("HalfNormal", sigma=0.2)),
        "sigma": bmb.Prior("HalfNormal", sigma=0.5),
    }
    model = bmb.Model(READING_FORMULA, rows.assign(rt=np.sin(rows.index)), priors=priors)
    model.build()
    return model.prior_predictive(draws=DRAWS, random_seed=0)


def kind_in_floors(kind, rows, rounds):
    """Time one kind of model from text to draws, and to a printed audit."""
    formula, family, prior, plausible = KINDS[kind]
    read = partial(cp.Model.from_brms, formula, rows, family=family, prior=f"{COMMON} + {prior}")
    jobs = [
        partial(floor, rows),
        lambda: cp.prior_predictive(read(), n=DRAWS, rng=0),
        lambda: str(cp.audit(read(), plausible=plausible)),
    ]
    best = best_times(jobs, rounds)
    return (best[1:] / best[0]).tolist()


def kinds():
    """Each kind at 48 subjects by 40 items, and at 480 by 40."""
    usual, large = reading_rows(), reading_rows(480, 40)
    rows = {k: kind_in_floors(k, usual, 3) + kind_in_floors(k, large, 1) for k in KINDS}
    print(cp.Table(["draws", "audit", "draws, 10 times the rows", "audit, 10 times"], rows))


def beside_bambi():
    """The lognormal model, with the figure too."""
    rows = reading_rows()
    jobs = {
        "floor": partial(floor, rows),
        "text to draws": lambda: cp.prior_predictive(reading_model(rows), n=DRAWS, rng=0),
        "text to audit with figures": lambda: cp.audit(
            reading_model(rows), plausible=PLAUSIBLE
        )._repr_html_(),
        "Bambi, text to draws": partial(bambi_draws, rows),
    }
    best = best_times(jobs.values(), 5)
    table = {name: [best[k], best[k] / best[0]] for k, name in enumerate(jobs)}
    print(cp.Table(["best of 5 (s)", "floors"], table))


def large_audit(count):
    """One audit with 4,000 draws, of rows that fall at random into 3,000 subjects and 40 items."""
    rows = reading_rows(3000, 40).sample(count, replace=True, random_state=0)
    job = lambda: str(cp.audit(reading_model(rows), plausible=PLAUSIBLE, n=DRAWS))  # noqa: E731
    (took,) = best_times([job], 1)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**10
    print(f"{count:9,} rows: {took:5.1f} s, peak {peak:.0f} MiB", flush=True)


if __name__ == "__main__":
    if len(sys.argv) > 1:
        large_audit(int(sys.argv[1]))
    else:
        # Each alone, and first: a child process inherits its parent's peak memory.
        for count in (10_000, 100_000):
            subprocess.run([sys.executable, __file__, str(count)], check=True)
        kinds()
        beside_bambi()
