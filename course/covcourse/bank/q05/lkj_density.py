"""The LKJ density with its constant. A fresh variant turns it into an area or a ratio."""

from math import gamma, pi, sqrt

from ...questions import Draw, Function, Slip, released_inputs, steps

PLAIN = """
    def lkj_density(rho, eta):
        from math import gamma

        constant = gamma(eta + 0.5) / (np.sqrt(np.pi) * gamma(eta))
        return constant * (1 - rho**2) ** (eta - 1)"""
RATIO = """
    def lkj_density(rho, eta):
        from math import gamma

        def density(shape):
            constant = gamma(shape + 0.5) / (np.sqrt(np.pi) * gamma(shape))
            return constant * (1 - rho**2) ** (shape - 1)

        return density(eta) / density({})"""


def _density(slip: Slip, rho: float, eta: float) -> float:
    top, bottom, root = gamma(eta + 0.5), gamma(eta), sqrt(pi)
    constant = slip(
        top / (root * bottom),
        no_constant=1,
        precedence=top / root * bottom,
        fixed_constant=0.75,
        uniform_constant=0.5,
        inverted=root * bottom / top,
        gammas_swapped=bottom / (root * top),
        root_too_long=top / sqrt(pi * bottom),
        half_outside=(bottom + 0.5) / (root * bottom),
        gamma_plus_one=eta / root,
    )
    constant *= slip(1, beta_range=2, halved=0.5, no_root=1 / root, no_pi=root, times_pi=pi)
    base = slip(1 - rho**2, unsquared=1 - rho, bracket=(1 - rho) ** 2, plus=1 + rho**2)
    return slip(
        constant * base ** (eta - 1),
        power_eta=constant * base**eta,
        half_power=constant * base ** (eta - 0.5),
        no_power=constant * base,
        multiplied=constant * base * (eta - 1),
        minus_outside=constant * (base**eta - 1),
        minus_last=constant * base**eta - 1,
    )


def question(draw: Draw) -> Function:
    form = draw("density", ["strip", "ratio"])
    if form == "strip":
        number = draw(0, steps(0.002, 0.06, 0.001))
        task = f"""Return the approximate *probability* of a strip of width {number} around that
            value: the density's height times the width."""
        code, why = f"{PLAIN} * {number}", "A height times a width is an area: a probability."
    elif form == "ratio":
        number = draw(0, steps(1.2, 8, 0.1))
        task = f"Return it divided by the density that LKJ({number}) has at the same value."
        code = RATIO.format(number)
        why = "The two shapes have different constants, so these do not cancel."
    else:
        number, task, code, why = 0, "", PLAIN, ""

    def solve(slip: Slip, rho: float, eta: float) -> float:
        height = _density(slip, rho, eta)
        if form == "strip":
            return height * slip(number, unfinished=1)
        if form == "ratio":
            return height / slip(_density(Slip(), rho, number), unfinished=1)
        return height

    outside = "Brackets are missing from the exponent: `x**eta - 1` subtracts last."
    return Function(
        title="Write the LKJ density for two effects",
        points=3,
        section="The density of one correlation",
        prompt=rf"""
            Write `lkj_density(rho, eta)`. It {"returns" if draw.released else "works out"} the LKJ
            density for two effects, with its constant, at one value of $\rho$ strictly between −1
            and 1. {task} You may import `gamma` from `math` or from `scipy.special`. Do not use
            `covprior`.
        """,
        hints=(
            r"The density is a constant that depends on $\eta$, times a power of $1 - \rho^2$.",
            r"""The constant is $\Gamma(\eta + \tfrac12) / (\sqrt{\pi}\,\Gamma(\eta))$. At
            $\eta = 1$ the density must be 0.5.""",
        ),
        code=code,
        worked=rf"""
            The power of the determinant gives the shape, and the constant makes the area 1. {why}
            For $\eta$ in the hundreds, `gamma` overflows, so libraries work with its logarithm.
        """,
        solve=solve,
        inputs=released_inputs("lkj_density"),
        mistakes={
            "no_constant": "The constant is missing, so the area under your curve is not 1.",
            "precedence": "Brackets are missing: a / b * c divides by b and then multiplies by c.",
            "fixed_constant": "Three quarters is the constant for eta = 2 only. It depends on eta.",
            "uniform_constant": "One half is the constant for eta = 1 only. It depends on eta.",
            "inverted": "The constant is upside down.",
            "gammas_swapped": "The two gamma functions are swapped: the larger argument is on top.",
            "root_too_long": "Only pi is under the square root.",
            "half_outside": "The half belongs inside the gamma function's brackets.",
            "gamma_plus_one": "The gamma function on top has eta plus one half, not eta plus one.",
            "beta_range": "That is the density of (rho + 1) / 2, whose range is half as wide.",
            "halved": "You halved the density. This constant is for the range of rho already.",
            "no_root": "The constant has the square root of pi, not pi.",
            "no_pi": "The square root of pi is missing from the constant.",
            "times_pi": "The square root of pi belongs below the line, not above it.",
            "unsquared": "The determinant has the square of rho.",
            "bracket": "Only rho is squared, not the whole bracket.",
            "plus": "In the determinant, the square of rho is subtracted from 1.",
            "power_eta": "You raised the determinant to the power eta. Look at the exponent again.",
            "half_power": "The exponent is eta minus 1, not eta minus one half.",
            "no_power": "The determinant must be raised to a power.",
            "multiplied": "You multiplied by the exponent. A power is written `**`.",
            "minus_outside": outside,
            "minus_last": outside,
            "unfinished": "That is the density itself. The question asks for one more step.",
        },
    )
