import numpy as np
from scipy import optimize, stats

import covprior as cp


def _noise(sigma, trials):
    """The variance of a regression's slope, on a predictor coded -1/2 and 1/2."""
    return sigma**2 / np.sum(np.repeat([-0.5, 0.5], trials) ** 2)


def plain_correlation(p):
    *tau, rho, trials, sigma = p("SDs of # ms and # ms~correlation of #~with # trials~= #")
    Sigma = cp.covariance(tau, [[1, rho], [rho, 1]])
    return cp.decompose(Sigma + _noise(sigma, int(trials)) * np.eye(2))[1][0, 1]


def pilot_reliability(p):
    """By the Spearman-Brown formula."""
    trials, seen, sigma, planned = p("with # trials~SD of #~= #~will have # trials")
    r, times = 1 - _noise(sigma, int(trials)) / seen**2, planned / trials
    return [seen * r**0.5, times * r / (1 + (times - 1) * r)]


def shrunk_effects(p):
    """Precisions add."""
    weights = np.array(p("error of # ms~and # ms")) ** -2
    return lambda d, Sigma: np.linalg.solve(np.linalg.inv(Sigma) + np.diag(weights), weights * d)


def pulled_estimate(p):
    subjects, plain, r, q, eta = p(
        "of # people~correlation of #~reliability of #~has # corr~lkj(#)"
    )
    variance = 4 * stats.beta.var(*[eta - 1 + q / 2] * 2)
    return np.average([plain / r, 0], weights=[subjects * r * r, 1 / variance])


def null_result(p):
    return p.pick("cannot tell" if p("runs from # to #")[1] > 0.5 else "is unlikely")


def study_plan(p):
    """Spend the whole budget, where calculus says that it buys the most."""
    tau, sigma, fee, each, budget = p("tau = #~sigma = #~costs #~plus #~have # euros")

    def information(m):
        return budget / (fee + 4 * m * each) / (1 + 2 * sigma**2 / m / tau**2) ** 2

    m = round(optimize.minimize_scalar(lambda m: -information(m), bounds=(5, 900)).x)
    return [budget // (fee + 4 * m * each), m]


def wrong_study_plan(p):
    subjects, m = study_plan(p)
    tau, sigma = p("tau = #~sigma = #")
    return {
        "form": [subjects + 0.5, m],
        "imprecise": [subjects // 2, m],
        "too_dear": [2 * subjects, m],
        "swapped": [m, subjects],
        "few_trials": [275, round(2 * (sigma / tau) ** 2)],  # A reliability of one half.
    }
