"""Time `recovery` on 1,000 studies, against one NumPyro fit of one study of the same model."""

import sys
import time
from pathlib import Path

import jax
from numpyro.infer import MCMC, NUTS

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from recovery_cases import CROSSED, GROWTH, TASKS, Case, latin_square, thinned, two_tasks, waves

import covprior as cp

DESIGNS = {
    "18 subjects, 10 days": Case(GROWTH, waves(18, 10), (25, 6), 25),
    "48 subjects by 40 items": Case(CROSSED, latin_square(48, 40), (40, 25), 100),
    "two tasks, 100 unequal subjects": Case(
        TASKS, thinned(two_tasks(100, 15), 0.3), (60, 60, 25, 25), 100
    ),
}


def cpu_seconds(work):
    """Return the CPU time of a call, which other programs disturb little."""
    start = time.process_time()
    work()
    return time.process_time() - start


def measure(case):
    """Return one row of the table."""
    model, program = case.model(), {}
    names, tau = model.terms[0].names[-2:], case.tau[-2:]
    ours = cpu_seconds(
        lambda: cp.recovery(model, group="id", effects=names, tau=tau, rho=0.5, sigma=case.sigma)
    )
    exec(cp.export(model, "numpyro"), program)
    data = program["prepare"](case.rows.assign(y=case.study(model, 0)[0]))

    def fit():
        mcmc = MCMC(NUTS(program["model"]), num_warmup=1000, num_samples=1000, progress_bar=False)
        mcmc.run(jax.random.key(0), data)
        jax.block_until_ready(mcmc.get_samples())

    theirs = cpu_seconds(fit)
    return [len(case.rows), ours, theirs, theirs / ours]


if __name__ == "__main__":
    rows = {name: measure(case) for name, case in DESIGNS.items()}
    print(cp.Table(["rows", "1,000 studies (s)", "one chain (s)", "ratio"], rows))
