"""The one table of distributions: how each is named in words, and in each system.

A row's key is SciPy's name. Its templates use SciPy's parameters, and three that follow from
them: `rate` is 1 / scale, `meanlog` is log(scale), and `top` is loc + scale.
"""

import math
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

ANY_SIGN = ("loc", "meanlog", "top")  # All other parameters are positive.


class Row(NamedTuple):
    """One distribution. Stan, and so brms, halves a symmetric one by a bound at zero."""

    words: str
    stan: str
    pymc: str
    numpyro: str
    half_of: str = ""

    @property
    def stan_name(self) -> str:
        """The function's name in Stan and brms."""
        return self.stan.partition("(")[0]

    @property
    def arguments(self) -> list[str]:
        """The parameters that Stan takes, in order."""
        return re.findall(r"\{(\w+)\}", self.stan)

    def to_scipy(self, values: Sequence[float]) -> dict[str, float]:
        """Turn Stan's arguments into SciPy's."""
        given = dict(zip(self.arguments, values, strict=True))
        if "rate" in given:
            given["scale"] = 1 / given.pop("rate")
        if "meanlog" in given:
            given["scale"] = math.exp(given.pop("meanlog"))
        if "top" in given:
            given["scale"] = given.pop("top") - given["loc"]
        return given

    def from_scipy(self, given: Mapping[str, float]) -> dict[str, float] | None:
        """Undo `to_scipy`; None if Stan's form cannot shift or stretch as `given` does."""
        loc, scale = given["loc"], given["scale"]
        every = {**given, "rate": 1 / scale, "meanlog": math.log(scale), "top": loc + scale}
        values = {name: every[name] for name in self.arguments}
        kept = self.to_scipy(list(values.values()))
        if (loc != 0 and "loc" not in kept) or (scale != 1 and "scale" not in kept):
            return None
        return values


CATALOGUE = {
    "norm": Row(
        words="normal({loc}, {scale})",
        stan="normal({loc}, {scale})",
        pymc="Normal(mu={loc}, sigma={scale})",
        numpyro="Normal({loc}, {scale})",
    ),
    "t": Row(
        words="Student t({df}, {loc}, {scale})",
        stan="student_t({df}, {loc}, {scale})",
        pymc="StudentT(nu={df}, mu={loc}, sigma={scale})",
        numpyro="StudentT({df}, {loc}, {scale})",
    ),
    "cauchy": Row(
        words="Cauchy({loc}, {scale})",
        stan="cauchy({loc}, {scale})",
        pymc="Cauchy(alpha={loc}, beta={scale})",
        numpyro="Cauchy({loc}, {scale})",
    ),
    "logistic": Row(
        words="logistic({loc}, {scale})",
        stan="logistic({loc}, {scale})",
        pymc="Logistic(mu={loc}, s={scale})",
        numpyro="Logistic({loc}, {scale})",
    ),
    "laplace": Row(
        words="Laplace({loc}, {scale})",
        stan="double_exponential({loc}, {scale})",
        pymc="Laplace(mu={loc}, b={scale})",
        numpyro="Laplace({loc}, {scale})",
    ),
    "uniform": Row(
        words="uniform({loc}, {top})",
        stan="uniform({loc}, {top})",
        pymc="Uniform(lower={loc}, upper={top})",
        numpyro="Uniform({loc}, {top})",
    ),
    "beta": Row(
        words="beta({a}, {b})",
        stan="beta({a}, {b})",
        pymc="Beta(alpha={a}, beta={b})",
        numpyro="Beta({a}, {b})",
    ),
    "expon": Row(
        words="exponential(mean={scale})",
        stan="exponential({rate})",
        pymc="Exponential(lam={rate})",
        numpyro="Exponential(rate={rate})",
    ),
    "gamma": Row(
        words="gamma(shape={a}, scale={scale})",
        stan="gamma({a}, {rate})",
        pymc="Gamma(alpha={a}, beta={rate})",
        numpyro="Gamma({a}, rate={rate})",
    ),
    "invgamma": Row(
        words="inverse gamma(shape={a}, scale={scale})",
        stan="inv_gamma({a}, {scale})",
        pymc="InverseGamma(alpha={a}, beta={scale})",
        numpyro="InverseGamma({a}, {scale})",  # NumPyro calls this scale a rate.
    ),
    "lognorm": Row(
        words="lognormal(median={scale}, log-SD={s})",
        stan="lognormal({meanlog}, {s})",
        pymc="LogNormal(mu={meanlog}, sigma={s})",
        numpyro="LogNormal({meanlog}, {s})",
    ),
    "weibull_min": Row(
        words="Weibull(shape={c}, scale={scale})",
        stan="weibull({c}, {scale})",
        pymc="Weibull(alpha={c}, beta={scale})",
        numpyro="Weibull({scale}, {c})",
    ),
    "halfnorm": Row(
        words="half-normal({scale})",
        stan="normal(0, {scale})",
        pymc="HalfNormal(sigma={scale})",
        numpyro="HalfNormal({scale})",
        half_of="norm",
    ),
    "half_t": Row(
        words="half-t({df}, {scale})",
        stan="student_t({df}, 0, {scale})",
        pymc="HalfStudentT(nu={df}, sigma={scale})",
        numpyro="FoldedDistribution(dist.StudentT({df}, 0.0, {scale}))",
        half_of="t",
    ),
    "halfcauchy": Row(
        words="half-Cauchy({scale})",
        stan="cauchy(0, {scale})",
        pymc="HalfCauchy(beta={scale})",
        numpyro="HalfCauchy({scale})",
        half_of="cauchy",
    ),
}
