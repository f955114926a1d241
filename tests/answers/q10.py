import math

from scipy import special, stats

import covprior as cp

from . import joint, scale, whole


def _school(p):
    years, percent, *limits, weak = p("to year #~are #% sure~below #~below #~below #~than #")
    limits[1] /= years
    prob = percent / 100
    eta = cp.LKJ.from_statement(dim=3, within=weak, prob=prob).eta
    return [limit / -math.log(1 - prob) for limit in limits], eta, years, limits[0], prob


def school_prior(p):
    means, eta, *_ = _school(p)
    return joint([cp.exponential(rate=1 / mean) for mean in means], eta)


def wrong_school_prior(p):
    means, eta, years, limit, prob = _school(p)
    a, b, c = (scale("expon", mean) for mean in means)
    sizes = {"limit_as_size": 1, "one_tail": 1 / special.ndtri(prob), "usual_quantile": 1 / 1.96}
    sizes |= {"multiplied": special.ndtri((1 + prob) / 2), "rule_of_thumb": 0.5}
    firsts = {name: scale("halfnorm", limit * size) for name, size in sizes.items()}
    firsts |= {"limit_as_mean": scale("expon", limit), "limit_as_rate": scale("expon", 1 / limit)}
    firsts |= {"intercept": scale("expon", 1.1 * means[0])}
    seconds = {"total_as_slope": years, "years": years / (years + 1), "conversion": years**2}
    seconds |= {"slope": 1.1}
    shapes = {"two_effects": eta + 0.5, "correlation": 50, "habit": 2, "flat": 1}
    shapes |= {"limit_as_eta": p("weaker than #"), "probability_as_eta": prob}
    return {
        "dimension": whole([a], eta),
        "dependent": whole([a, b, c], eta, corr_dependence=0.2),
        "order": whole([c, b, a], eta),
        "tutoring": whole([a, b, scale("expon", 1.1 * means[2])], eta),
        **{name: whole([first, b, c], eta) for name, first in firsts.items()},
        **{name: whole([a, scale("expon", k * means[1]), c], eta) for name, k in seconds.items()},
        **{name: whole([a, b, c], shape) for name, shape in shapes.items()},
    }


def non_centred(p):
    sigma, time = p("residual SD, which is #", 1), p("at time #", 0)

    def answer(tau, L, u):
        effects = [sigma * tau * (L @ row) for row in u]
        return [b[0] + time * b[1] for b in effects] if time else effects

    return answer


def stan_mean_scale(p):
    rate, sd = p("exponential(#)~normal(0, #)")
    return stats.gamma.mean(1) / rate, float(f"{stats.chi.mean(1) * sd:.3g}")


def best_sentence(p):
    return p.pick("Independently of them.*with shape")


def beyond_lkj(p):
    return p.pick("One particular|probably near|probably do too")
