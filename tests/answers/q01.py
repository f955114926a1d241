from fractions import Fraction

import numpy as np

import covprior as cp


def yield_covariance(p):
    *tau, rho = p("tau_0 = #~tau_1 = #~rho = #")
    return Fraction(cp.covariance(tau, [[1, rho], [rho, 1]])[0, 1])


def reading_parts(p):
    tau, R = cp.decompose(np.reshape(p(r"} # & # \\ # & #"), (2, 2)))
    return (tau[0], np.float32(tau[1]), R[0, 1])


def after_new_units(p):
    outcome = 1 if "fertiliser's unit" in p else 1000
    predictor = 1 if "yield's unit" in p else 1000
    factors = {"tau_0": outcome, "tau_1": outcome / predictor, "rho": 1}
    factors["covariance"] = factors["tau_0"] * factors["tau_1"]
    letter = p.pick(lambda text: all((k in text) == (x != 1) for k, x in factors.items()))
    return f" {letter.lower()} "


def build_covariance(p):
    crowns, days = p("at # crowns", 1), p("over # days", 1)

    def answer(tau, R):
        tau = [crowns * scale for scale in tau]
        tau[-1] *= days
        return [[a * b * R[k, m] for m, b in enumerate(tau)] for k, a in enumerate(tau)]

    return answer


def largest_covariance(p):
    return np.float32(np.roots([-1, 0, np.prod(p("*variances* # and #"))]).max())


def spread_at_four(p):
    *tau, rho = p("tau_0 = #~tau_1 = #~rho = #")
    factor = np.linalg.cholesky(cp.covariance(tau, [[1, rho], [rho, 1]]))
    return np.array(np.linalg.norm([1, 4] @ factor))
