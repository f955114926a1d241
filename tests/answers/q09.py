import itertools
import re

import numpy as np
from scipy import stats


def grid_posterior(p):
    event = re.search(r"probability that (\S+) ([<>]) (-?[\d.]*\d)", p.text)
    between = p(r"probability that # < \rho < #", [])

    def answer(rho, likelihood, eta):
        likelihood *= stats.beta.pdf((rho + 1) / 2, eta, eta)  # Changes its argument in place.
        if "an array of posterior" in p:
            return list(likelihood / sum(likelihood))
        values = abs(rho) if "lvert" in p else rho**2 if "rho^2" in p else rho
        if between:
            values = np.digitize(rho, between) == 1
        elif event:
            values = (values > float(event[3])) == (event[2] == ">")
        return np.average(values, weights=likelihood)

    return answer


def groups_needed(p):
    error = p("no more than #")
    return next(J for J in itertools.count(2) if error + 1e-12 >= (J - 1) ** -0.5)


def subtracted_rho(p):
    seen, noise = np.reshape(p(r"} # & # \\ # & #~} # & # \\ # & #"), (2, 2, 2))
    assert np.linalg.det(seen) > 0 and np.linalg.det(noise) > 0
    rest = seen - noise
    return rest[0, 1] / np.sqrt(np.diag(rest)).prod()


def after_singular_fit(p):
    return p.pick("say little" if p("A study has #") < 10 else "hardly differ")


def posterior_tie(p):
    return p.pick(f"larger.*with a {'lower' if p('correlation is #') < 0 else 'higher'}")


def useful_refit(p):
    return p.pick(
        r"same scale priors, and LKJ\(1\)"
        if "narrow interval" in p
        else "priors.* with .* chosen in"
    )
