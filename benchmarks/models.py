"""From a formula and its priors, as text, to draws and to a printed audit; beside Bambi.

The floor is the time that NumPy takes to draw one normal for each outcome.
"""

import resource
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

import covprior as cp

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from designs import READING_FORMULA, reading_model, reading_rows

DRAWS, PLAUSIBLE = 4000, (150, 2000)


def seconds(job):
    """Time one call."""
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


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


def reading_design():
    """The contenders take turns, and each gets its best round."""
    rows = reading_rows()
    jobs = {
        "floor": lambda: np.random.default_rng(0).standard_normal((DRAWS, len(rows))),
        "text to draws": lambda: cp.prior_predictive(reading_model(rows), n=DRAWS, rng=0),
        "text to printed audit": lambda: str(cp.audit(reading_model(rows), plausible=PLAUSIBLE)),
        "text to audit with figure": lambda: cp.audit(
            reading_model(rows), plausible=PLAUSIBLE
        )._repr_html_(),
        "Bambi, text to draws": lambda: bambi_draws(rows),
    }
    rounds = np.array([[seconds(job) for job in jobs.values()] for _ in range(5)])
    best = rounds.min(axis=0)
    table = {name: [best[k], best[k] / best[0]] for k, name in enumerate(jobs)}
    print(cp.Table(["best of 5 (s)", "floors"], table))


def large_audit(count):
    """One audit with 4,000 draws, of rows that fall at random into 3,000 subjects and 40 items."""
    rows = reading_rows(3000, 40).sample(count, replace=True, random_state=0)
    took = seconds(lambda: str(cp.audit(reading_model(rows), plausible=PLAUSIBLE, n=DRAWS)))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**10
    print(f"{count:9,} rows: {took:5.1f} s, peak {peak:.0f} MiB", flush=True)


if __name__ == "__main__":
    if len(sys.argv) > 1:
        large_audit(int(sys.argv[1]))
    else:
        for count in (10_000, 100_000, 1_000_000):  # Each alone, so that its peak is its own.
            subprocess.run([sys.executable, __file__, str(count)], check=True)
        reading_design()
