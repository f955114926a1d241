"""Fit the studies of tests/recovery_cases.py in full, and store their correlations' intervals.

Run this file to renew tests/library/recovery_fits.json. It needs NumPyro, and some minutes.
"""

import json
import sys
from pathlib import Path

import jax
import numpy as np
from numpyro.diagnostics import effective_sample_size
from numpyro.infer import MCMC, NUTS

TESTS = Path(__file__).parents[1]
sys.path.insert(0, str(TESTS))
from recovery_cases import CASES  # noqa: E402

import covprior as cp  # noqa: E402

STUDIES = 8


def full_fits(case):
    model, program = case.model(), {}
    exec(cp.export(model, "numpyro"), program)
    data = program["prepare"](case.rows.assign(y=0.0))
    [term] = [one for one in model.terms if one.group == "id"]

    @jax.jit
    def draws(key, y):
        mcmc = MCMC(NUTS(program["model"]), num_warmup=500, num_samples=2000, progress_bar=False)
        mcmc.run(key, data | {"y": y})
        return mcmc.get_samples()[list(term.correlation_names())[-1]]

    for seed in range(STUDIES):
        rho = np.array(draws(jax.random.key(seed), case.study(model, seed)[0]), dtype=float)
        yield {
            "interval": np.quantile(rho, [0.025, 0.5, 0.975]).round(3).tolist(),
            "sd": round(rho.std(), 3),
            "ess": round(effective_sample_size(rho[None])),
        }


if __name__ == "__main__":
    fits = {}
    for name, case in CASES.items():
        fits[name] = list(full_fits(case))
        lines = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in fits.items()]
        (TESTS / "library/recovery_fits.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
