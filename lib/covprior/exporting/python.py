"""What the PyMC and NumPyro programs share."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

from ..models.specification import Specification
from ..models.terms import Flat
from ..priors.joint import JointPrior
from ..priors.lkj import LKJ
from ..priors.naming import names_of
from ..priors.pairwise import PairwisePrior
from .preparing import preparing_code
from .spellings import (
    Belief,
    Law,
    beliefs,
    commented,
    identifiers,
    indented,
    joint_prior,
    known_value,
    literal,
    spell,
)


class Dialect(ABC):
    """Writes for one Python library. Each `name` is code that gives a variable's name."""

    target: str
    imports: str
    array: str  # The module with stack, eye and sqrt.
    helpers: Mapping[str, str] = {}  # The code of functions that the effects may call.

    @abstractmethod
    def unknown(self, name: str, law: Law | None) -> str:
        """Declare a parameter. None is the flat prior."""

    @abstractmethod
    def saved(self, name: str, value: str) -> str:
        """Keep a computed value among the draws."""

    @abstractmethod
    def lkj_factor(self, q: int, eta: float) -> str:
        """Declare the Cholesky factor of an LKJ matrix."""

    @abstractmethod
    def normals(self, q: int) -> str:
        """Declare J rows of q standard normals."""

    @abstractmethod
    def weight(self, name: str, law: Law, value: str) -> str:
        """Multiply the prior by a density at a value."""

    @abstractmethod
    def taken(self) -> list[str]:
        """Move on to another prefix, if the model has these names already."""

    @abstractmethod
    def whole(self, model: Specification, body: list[str]) -> list[str]:
        """Define the model, from the lines that lead up to mu."""

    def prior_code(self, prior: Any, group: str | None) -> str:
        """Write a function for one term's effects, to call inside a model."""
        prior = joint_prior(prior, self.target)
        if group is None:
            functions = [self._effects(prior, "random_effects", "", self.taken())]
        else:
            (name,) = identifiers([group])
            function = self._effects(prior, f"{name}_effects", f"{name}_", self.taken())
            functions = [function, f"random_effects = {name}_effects\n"]
        return "\n\n".join([self.imports, *self._helpers(functions), *functions])

    def model_code(self, model: Specification) -> str:
        """Write `prepare(df)` and the model."""
        names = identifiers(term.group for term in model.terms)
        priors = [joint_prior(term.prior, self.target) for term in model.terms]
        functions = [
            self._effects(prior, f"{name}_effects", f"{name}_", [])
            for prior, name in zip(priors, names, strict=True)
        ]
        body = ['mu = data["offset"]']
        if model.beta:
            entries = [
                f"{self._parameter(ascii(f'beta_{name}'), prior)},"
                for name, prior in model.beta.items()
            ]
            body = [*self._stacked("beta", '"beta"', entries), f'{body[0]} + data["X"] @ beta']
        for name in names:
            body += [
                f'b = {name}_effects(data["J_{name}"])',
                f'mu = mu + (b[data["group_{name}"]] * data["Z_{name}"]).sum(axis=1)',
            ]
        body.append(f"mu = {self.saved(commented('mu'), 'mu')}  # the linear predictor")
        if name := model.outcome_law.dispersion:
            body.append(f"{name} = {self._parameter(commented(name), model.dispersion)}")
        if model.outcome_law.trials:
            body.append('trials = data["trials"]')

        header = f"# {commented(model.formula)}, {model.family}\n"
        imports = {*self.imports.splitlines(True), "import numpy as np\n", "import pandas as pd\n"}
        parts = [*preparing_code(model, names), *self._helpers(functions), *functions]
        whole = "\n".join(self.whole(model, body)) + "\n"
        return "\n\n".join([header + "".join(sorted(imports)), *parts, whole])

    def _helpers(self, functions: list[str]) -> list[str]:
        return [code for name, code in self.helpers.items() if f"{name}(" in "".join(functions)]

    def _parameter(self, name: str, prior: Any) -> str:
        value = known_value(prior)
        if value is not None:
            return literal(value)
        return self.unknown(name, None if isinstance(prior, Flat) else spell(prior, self.target))

    def _stacked(self, variable: str, name: str, entries: list[str]) -> list[str]:
        stack = "\n".join([f"{self.array}.stack([", *indented(entries, 4), "])"])
        return f"{variable} = {self.saved(name, stack)}".split("\n")

    def _effects(self, prior: JointPrior, function: str, prefix: str, opening: list[str]) -> str:
        scales = [
            f"{self._parameter(_prefixed(f'tau_{k}'), scale)},"
            for k, scale in enumerate(prior.scales)
        ]
        body = [
            '"""Call inside your model. Returns b, with one row for each group."""',
            *opening,
            f"# Random effects, in order: {commented(*names_of(prior))}",
            *self._stacked("tau", _prefixed("tau"), scales),
            *self._factor(prior),
            f"u = {self.normals(prior.dim)}",
            f"return {self.saved(_prefixed('b'), 'u @ (tau[:, None] * L).T')}  # non-centred",
        ]
        return "\n".join([f'def {function}(J, prefix="{prefix}"):', *indented(body, 4)]) + "\n"

    def _factor(self, prior: JointPrior) -> list[str]:
        """The lines that give L, the Cholesky factor of R."""
        corr, q = prior.corr, prior.dim
        save = self.saved(_prefixed("R"), "L @ L.T")
        if q == 1 or not isinstance(corr, LKJ | PairwisePrior):
            return [f"L = {self.array}.eye({q})  # no correlations"]
        if isinstance(corr, LKJ):
            return [f"L = {self.lkj_factor(q, corr.eta)}", save]
        if q == 2 and corr.pairs:
            (belief,) = beliefs(corr, self.target, edges=True)
            return [*self._one_correlation(belief), save]
        lines = [
            "# Flat over the valid matrices, times a density for each belief. Forward sampling",
            "# ignores those densities: to see this prior, run MCMC without outcomes.",
            f"L = {self.lkj_factor(q, 1)}",
            f"R = {save}",
        ]
        for (i, j), law, stretched in beliefs(corr, self.target):
            value = f"(R[{i}, {j}] + 1) / 2" if stretched else f"R[{i}, {j}]"
            lines.append(self.weight(_prefixed(f"belief_{i}_{j}"), law, value))
        return lines

    def _one_correlation(self, belief: Belief) -> list[str]:
        law, stack = belief.law, f"{self.array}.stack"
        if belief.stretched:
            rho = f"2 * {self.unknown(_prefixed('rho_from_0_to_1'), law)} - 1"
        else:
            if law.function == "Uniform":
                law = law._replace(arguments=f"{max(law.low, -1.0)}, {min(law.high, 1.0)}")
            elif law.low < -1 or law.high > 1:
                law = law._replace(low=max(law.low, -1.0), high=min(law.high, 1.0), cut=True)
            rho = self.unknown(_prefixed("rho"), law)
        return [
            f"rho = {rho}",
            f"L = {stack}([{stack}([1.0, 0.0]), {stack}([rho, (1 - rho**2) ** 0.5])])",
        ]


def _prefixed(name: str) -> str:
    return f'prefix + "{name}"'
