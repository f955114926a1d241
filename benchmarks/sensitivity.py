"""Time `sensitivity` on 4,000 saved draws, against refitting its four priors in NumPyro.

The model is the sleep study, which is quick to refit. The wide file has 10,000 more columns,
as if there were that many group effects. Times are CPU seconds.
"""

import tempfile
import time
from pathlib import Path

import jax
import numpy as np
import pandas as pd
from numpyro.infer import MCMC, NUTS

import covprior as cp

SLEEP = pd.DataFrame(cp.sleepstudy()._asdict())
FORMULA = "reaction ~ days + (days | subject)"
MODEL = cp.Model.from_brms(FORMULA, SLEEP)
# Draws are refused unless the data have as many groups as they do.
MANY = SLEEP.iloc[np.arange(50_000) % 180].assign(subject=np.arange(50_000) // 10)


def refit(model):
    """Four chains with NumPyro's defaults, and no progress bar to slow them."""
    exec(cp.export(model, "numpyro"), program := {})
    options = {"num_warmup": 1000, "num_samples": 1000, "num_chains": 4, "progress_bar": False}
    chains = MCMC(NUTS(program["model"]), chain_method="sequential", **options)
    chains.run(jax.random.key(0), program["prepare"](SLEEP))
    draws = {name: np.asarray(x, float) for name, x in chains.get_samples().items() if x.ndim == 1}
    return pd.DataFrame(draws)


def seconds(work, rounds):
    """The least CPU time over some rounds."""
    times = []
    for _ in range(rounds):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def write_wide(draws, path):
    """Lay the file out as brms does, with the effects in the middle, at CmdStan's 8 digits."""
    effects = ",".join(f"{x:.8g}" for x in np.random.default_rng(0).normal(0, 20, 10_000))
    names = ",".join(f'"r_subject[{k // 2},{("Intercept", "days")[k % 2]}]"' for k in range(10_000))
    with path.open("w") as file:
        print(*draws, names, ".chain", sep=",", file=file)
        for k, row in enumerate(draws.to_numpy()):
            print(*row, effects, k // 1000, sep=",", file=file)


if __name__ == "__main__":
    draws = refit(MODEL)
    others = list(cp.sensitivity(MODEL, draws=draws).models.values())[1:]
    slow = seconds(lambda: [refit(model) for model in others], rounds=1)
    rows = {"four refits in NumPyro": [slow, 1]}
    with tempfile.TemporaryDirectory() as folder:
        write_wide(draws, wide := Path(folder) / "wide.csv")
        draws.to_csv(narrow := Path(folder) / "narrow.csv")
        large = cp.Model.from_brms(FORMULA, MANY.reset_index(drop=True))
        forms = {"a data frame": (MODEL, draws), "a file": (MODEL, narrow)}
        forms[f"a file with 10,000 effects, {wide.stat().st_size / 1e6:.0f} MB"] = large, wide
        for label, (model, given) in forms.items():
            ours = seconds(lambda m=model, d=given: repr(cp.sensitivity(m, draws=d)), rounds=3)
            rows[label] = [ours, slow / ours]
    print(cp.Table(["seconds", "times faster"], rows))
