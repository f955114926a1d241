"""Sheet 05: LKJ and its shape."""

from scipy import stats

from ..questions import Choice, Design, Function, Number


def _density(rho: float, eta: float) -> float:
    return stats.beta.pdf(rho, eta, eta, loc=-1, scale=2)


QUESTIONS = [
    Number(
        "density_ratio",
        title="Compare two matrices",
        points=1,
        section="A power of the determinant",
        answer=0.4**3 / 0.8**3,
        mistakes={
            "You raised the determinant to the power eta. Look at the exponent again.": 0.5**4,
            "That is the ratio of the determinants. The density is a power of it.": 0.5,
            "The ratio is upside down.": 8,
        },
    ),
    Number(
        "beyond_point_six",
        title="A probability by hand",
        points=2,
        section="From density to probability",
        answer=0.208,
        mistakes={
            "That is the probability of lying within 0.6 of zero, not beyond it.": 0.792,
            "That is one tail. A correlation can be strong in either direction.": 0.104,
            "That is the height of the density at 0.6. A probability is an area.": 0.48,
            "That is the answer for the uniform prior, eta = 1.": 0.4,
        },
    ),
    Function(
        "lkj_density",
        title="Write the density",
        points=3,
        section="The density of one correlation",
        answer=_density,
        mistakes={
            "The constant is missing, so the area under your curve is not 1.": (
                lambda rho, eta: _density(rho, eta) / _density(0, eta)
            ),
            "You raised the determinant to the power eta. Look at the exponent again.": (
                lambda rho, eta: _density(rho, eta) * (1 - rho**2)
            ),
            "That is the density of (rho + 1) / 2, whose range is half as wide.": (
                lambda rho, eta: 2 * _density(rho, eta)
            ),
        },
        draw=lambda rng: (
            round(rng.uniform(-0.95, 0.95), 2),
            round(rng.uniform(0.2, 8), 1),
        ),
        edges=[(0, 1), (0.999, 0.5), (-0.3, 40)],
    ),
    Choice(
        "small_eta_means",
        title="A small eta",
        points=1,
        section="An infinite density with nothing at the edge",
        answer="C",
        mistakes={
            "A": "Eta is not a correlation. Every LKJ prior is symmetric about zero.",
            "B": "An infinite density is not a lump of probability. Think of ever narrower strips.",
            "D": "A density can be unbounded and still enclose a finite area.",
        },
    ),
    Choice(
        "same_density",
        title="A symmetry",
        points=1,
        section="What eta is not",
        answer="A",
        mistakes={
            "B": "Reversing one correlation alone changes the sign of 2abc in the determinant.",
            "C": "Reversing all three correlations changes the sign of 2abc in the determinant.",
            "D": "The density depends on the determinant, not on the sum of the correlations.",
        },
    ),
    Design(
        "cautious_lkj",
        title="Design a correlation prior",
        points=2,
        section="From density to probability",
        kind="LKJ",
        mistakes={
            "The model has two effects, and dim counts the effects.": lambda prior: prior.dim != 2,
            "Strong correlations are still too likely. Which way does eta push them?": (
                lambda prior: prior.prob_within(0.7) < 0.95
            ),
            "That is too strict: it leaves too little room for moderate correlations.": (
                lambda prior: prior.prob_within(0.3) > 0.65
            ),
        },
    ),
]
