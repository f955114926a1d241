"""A `family` argument, and what the reading of group terms must know of each family in brms."""

from typing import NamedTuple

from ..models.families import FAMILIES
from .calls import whole_number, word
from .rsyntax import Call, Name, Node, Text, deparse, resolved

# Each family of brms 2.23: its default link, and then its parameters besides mu.
_BRMS = {
    "acat": "logit disc",
    "asym_laplace": "identity sigma quantile",
    "bernoulli": "logit",
    "beta": "logit phi",
    "beta_binomial": "logit phi",
    "binomial": "logit",
    "categorical": "logit",
    "com_poisson": "log shape",
    "cox": "log",
    "cratio": "logit disc",
    "cumulative": "logit disc",
    "dirichlet": "logit phi",
    "dirichlet_multinomial": "logit phi",
    "discrete_weibull": "logit shape",
    "exgaussian": "identity sigma beta",
    "exponential": "log",
    "frechet": "log nu",
    "gamma": "log shape",
    "gaussian": "identity sigma",
    "gen_extreme_value": "identity sigma xi",
    "geometric": "log",
    "hurdle_cumulative": "logit hu disc",
    "hurdle_gamma": "log shape hu",
    "hurdle_lognormal": "identity sigma hu",
    "hurdle_negbinomial": "log shape hu",
    "hurdle_poisson": "log hu",
    "inverse.gaussian": "1/mu^2 shape",
    "lognormal": "identity sigma",
    "multinomial": "logit",
    "negbinomial": "log shape",
    "negbinomial2": "log sigma",
    "poisson": "log",
    "shifted_lognormal": "identity sigma ndt",
    "skew_normal": "identity sigma alpha",
    "sratio": "logit disc",
    "student": "identity sigma nu",
    "von_mises": "tan_half kappa",
    "weibull": "log shape",
    "wiener": "identity bs ndt bias",
    "xbeta": "logit phi kappa",
    "zero_inflated_asym_laplace": "identity sigma quantile zi",
    "zero_inflated_beta": "logit phi zi",
    "zero_inflated_beta_binomial": "logit phi zi",
    "zero_inflated_binomial": "logit zi",
    "zero_inflated_negbinomial": "log shape zi",
    "zero_inflated_poisson": "log zi",
    "zero_one_inflated_beta": "logit phi zoi coi",
}
_LINKS = (
    *("identity", "log", "log1p", "logm1", "inverse", "sqrt", "1/mu^2", "softplus", "squareplus"),
    *("logit", "probit", "probit_approx", "cloglog", "cauchit", "softit", "tan_half"),
)


class WrittenFamily(NamedTuple):
    """A family as it was written. `options` holds its other arguments, such as link_sigma."""

    name: str
    link: str
    parameters: tuple[str, ...]
    log_scale: bool = False
    options: tuple[tuple[str, str], ...] = ()
    components: int = 0


def read_family(node: Node) -> WrittenFamily:
    """Read ``bernoulli``, ``"bernoulli"``, ``bernoulli("probit")``, or ``brmsfamily(...)``."""
    match node := resolved(node):
        case Text(name):
            return _known(name, {})
        case Name(name):
            return read_family(Call(name, ()))
        case Call("mixture", parts, named):
            return _mixture([read_family(part) for part in parts], dict(named))
        case Call("custom_family", _, named):
            return _custom(dict(named))
        case Call("brmsfamily" | "c", parts, named):
            given = dict(zip(("family", "link"), parts, strict=False)) | dict(named)
            if "family" in given:
                return _known(word(resolved(given.pop("family"))), given)
        case Call(name, parts, named) if len(parts) < 2:
            link: dict[str, Node] = {"link": Text("inverse")} if name == "Gamma" else {}
            return _known(name, link | dict(zip(["link"], parts, strict=False)) | dict(named))
    raise ValueError(f"Cannot read the family `{deparse(node)}`. Write it out, and name its link.")


def _known(name: str, given: dict[str, Node]) -> WrittenFamily:
    name = {"normal": "gaussian"}.get(name.lower(), name.lower())
    if name not in _BRMS:
        raise ValueError(
            f"brms has no family {name!r}. If that is a variable of yours, give what it holds. "
            f"Outcomes are simulated for {', '.join(FAMILIES)}."
        )
    link, *parameters = _BRMS[name].split()
    options = {key: word(resolved(value)) for key, value in given.items()}
    link = options.pop("link", link)
    if link not in _LINKS:
        raise ValueError(f"brms has no link {link!r}. Its links are {', '.join(_LINKS)}.")
    return WrittenFamily(name, link, tuple(parameters), "lognormal" in name, (*options.items(),))


def _mixture(parts: list[WrittenFamily], given: dict[str, Node]) -> WrittenFamily:
    counts = [whole_number(count) for count in _entries(given["nmix"])] if "nmix" in given else [1]
    if len(counts) == 1:
        counts *= len(parts)
    if len(counts) != len(parts) or not 2 <= sum(counts) <= 100:
        raise ValueError("A mixture needs 2 to 100 families, and one nmix for each that it names.")
    parts = [part for part, count in zip(parts, counts, strict=True) for _ in range(count)]
    parameters = [
        f"{name}{k}" for k, part in enumerate(parts, 1) for name in (*part.parameters, "theta")
    ]
    log_scale = any(part.log_scale for part in parts)
    options = tuple(option for part in parts for option in part.options)
    return WrittenFamily("mixture", "identity", tuple(parameters), log_scale, options, len(parts))


def _custom(given: dict[str, Node]) -> WrittenFamily:
    if not {"dpars", "links"} <= set(given):
        raise ValueError("In custom_family(), give dpars = and links = by name.")
    parameters, links = ([*map(word, _entries(given[name]))] for name in ("dpars", "links"))
    link = dict(zip(parameters, links, strict=False)).get("mu", links[0])
    return WrittenFamily("custom", link, tuple(name for name in parameters if name != "mu"))


def _entries(node: Node) -> tuple[Node, ...]:
    node = resolved(node)
    return node.args if isinstance(node, Call) and node.function == "c" and node.args else (node,)
