"""The covariance matrices of a model that cannot be simulated."""

import re
from collections.abc import Iterator

import numpy as np

from ..models.design import Column
from ..models.terms import Effect, Term
from . import bars
from .brms_text import LKJ_NAMES, Statement
from .building import require_parameters
from .calls import whole_number
from .formulas import Equation, Part, Written
from .matrices import require_distinct
from .rsyntax import Call, Name, Node, NotSimulated, deparse, is_call, names_in, stan_name, walk
from .variables import Variables

Keywords = dict[str, dict[str, str]]  # For each parameter with effects: its dpar, resp and nlpar.
_BY_CATEGORY = ("categorical", "dirichlet", "dirichlet_multinomial", "multinomial")
_WITH_RESCOR = ("gaussian", "student")
# The classes of prior that a model gains with each of these words in its formula or family.
_CLASSES_WITH = {
    "s(": "sds",
    "t2(": "sds",
    "gp(": "sdgp lscale",
    "mo(": "simo",
    "me(": "meanme sdme corme Lme",
    "ar(": "ar sderr",
    "ma(": "ma sderr",
    "arma(": "ar ma sderr",
    "cosy(": "cosy sderr",
    "unstr(": "cortime Lcortime sderr",
    "sar(": "lagsar errorsar",
    "car(": "sdcar car rhocar",
    "dist =": "df",
    "threshold =": "delta",
    "cox(": "sbhaz",
    "mixture(": "theta",
}
_BY_GROUP = ("df", "delta", "corme", "Lme", "sbhaz")  # With thres(gr =), Intercept is too.
_MATRICES = ("corme", "Lme", "cortime", "Lcortime")


def read_covariances(written: Written, variables: Variables) -> tuple[list[Term], Keywords]:
    """Read the group terms of every linear formula, and any correlation between residuals."""
    parts, thresholds, keywords = {}, {}, {}
    _require_complete_rows(written, variables)
    for equation in written.equations:
        for words, part in _linear_parts(equation, variables):
            name = "_".join(words.values()) or "mu"
            parts[name], keywords[name] = part, words
            if any(is_call(one, "cs") for one in walk(part.right)):
                thresholds[name] = _thresholds(equation, variables)
    groupings = list(bars.groupings(parts, variables, thresholds))
    if _has_rescor(written):
        groupings.append(_residuals(written, variables.data.rows))
        keywords |= {one.resp: {"resp": one.resp} for one in written.equations}
    return groupings, keywords


def require_other_part(statement: Statement, written: Written, keywords: Keywords) -> None:
    """Refuse a prior that is on no covariance matrix, unless the model has another place for it.

    Such a prior is not read. So if it were meant for a matrix, and mistyped, nothing would show.
    """
    address, text = statement.address, " ".join(_words(written))
    classes = ["b", "Intercept"]
    for equation in written.equations:
        settled = (*equation.parts, *equation.fixed)
        classes += [name for name in equation.family.parameters if name not in settled]
    for sign, more in _CLASSES_WITH.items():
        if re.search(rf"(?<![^\W_]){re.escape(sign)}", text):
            classes += more.split()
    parameters = ["mu", *keywords, *(one.resp for one in written.equations if one.resp)]
    has_groups = address.kind in _BY_GROUP or (address.kind == "Intercept" and "thres(" in text)

    if address.kind not in classes:
        own = ["sd", "cor", "rescor"] if _has_rescor(written) else ["sd", "cor"]
        fault = f"Its classes are {', '.join(dict.fromkeys([*own, *classes]))}."
    elif address.parameter not in parameters:
        fault = f"A dpar, resp or nlpar can name {', '.join(dict.fromkeys(parameters))}."
    elif is_call(statement.law, *LKJ_NAMES) and address.kind not in _MATRICES:
        fault = "lkj() goes with class = cor or rescor."
    elif address.group and not has_groups:
        fault = f"The class {address.kind} has no groups. Is class = sd missing?"
    else:
        return
    raise ValueError(f"{statement.text} matches no parameter of this model. {fault}")


def _words(written: Written) -> Iterator[str]:
    """Yield the text of every formula, option and family."""
    for equation in written.equations:
        yield from (deparse(part.right) for part in equation.parts.values())
        yield from map(deparse, equation.additions)
        yield from equation.aside
        yield from (f"{key} = {value}" for key, value in equation.family.options)
        yield f"{equation.family.name}()"


def _linear_parts(
    equation: Equation, variables: Variables
) -> Iterator[tuple[dict[str, str], Part]]:
    """Yield each formula in brms's order, with the dpar, resp and nlpar that lead its names."""
    parts, family, resp = dict(equation.parts), equation.family, equation.resp
    main, means = parts.pop("mu"), _means(equation, variables)
    parts = {name: main for name in means} | parts  # A mean's own formula replaces the main one.
    dpars = (*means, *family.parameters)
    used = [name for part in parts.values() if part.nonlinear for name in names_in(part.right)]
    require_parameters(list(parts), (*dpars, *used))
    require_parameters(list(equation.fixed), family.parameters)
    for name in sorted(parts, key=lambda name: name not in dpars):
        words = {"resp": resp, "nlpar": name}
        if name in dpars:
            words = {"dpar": "" if name == "mu" else name, "resp": resp}
        if not parts[name].nonlinear:
            yield {key: word for key, word in words.items() if word}, parts[name]


def _means(equation: Equation, variables: Variables) -> list[str]:
    family = equation.family
    if family.components:
        return [f"mu{k + 1}" for k in range(family.components)]
    if family.name not in _BY_CATEGORY:
        return ["mu"]
    match equation.outcome:
        case Call("cbind", columns, ()):
            categories = [deparse(column) for column in columns]
        case Name(name) if family.name == "categorical":
            categories = list(variables.data.levels(name))
        case _:
            raise ValueError(
                f"Name the categories of a {family.name} model, as cbind(a, b, c) ~ ..."
            )
    reference = dict(family.options).get("refcat", "NULL")
    reference = categories[0] if reference == "NULL" else reference
    if reference not in (*categories, "NA"):
        raise ValueError(f"refcat must be one of {', '.join(categories)}, not {reference}.")
    means = [stan_name(f"mu{name}") for name in categories if name != reference]
    require_distinct(means, "brms would give two categories one name; rename one")
    return means


def _thresholds(equation: Equation, variables: Variables) -> int:
    match equation.addition("thres"), equation.outcome:
        case Call(_, (count,), ()), _:
            return whole_number(count)
        case None, Name(name) if variables.data.is_factor(name):
            return len(variables.data.levels(name)) - 1
        case None, node:
            return int(variables.numbers(node).values.max()) - 1
    raise NotSimulated("cs() with thresholds that differ by group cannot be read.")


def _has_rescor(written: Written) -> bool:
    names = {one.family.name for one in written.equations}
    allowed = len(written.equations) > 1 and len(names) == 1 and names <= set(_WITH_RESCOR)
    if written.rescor and not allowed:
        raise ValueError("brms has rescor only where several outcomes are all gaussian or student.")
    if written.rescor is None:
        return allowed and not any(one.addition("mi") for one in written.equations)
    return written.rescor


def _residuals(written: Written, rows: int) -> Term:
    names = [equation.resp for equation in written.equations]
    effects = tuple(Effect(name, name, Column(name, np.ones(rows))) for name in names)
    unscaled = tuple(one.resp for one in written.equations if not _has_one_sigma(one))
    labels = tuple(range(rows))
    return Term("rescor", effects, labels, np.arange(rows), residual=True, unscaled=unscaled)


def _has_one_sigma(equation: Equation) -> bool:
    if "sigma" in (*equation.parts, *equation.fixed):
        return False
    error = equation.addition("se")
    return error is None or dict(error.named).get("sigma") in (Name("TRUE"), Name("T"))


def _require_complete_rows(written: Written, variables: Variables) -> None:
    """brms drops a row with a missing value, which can change levels and default priors."""
    nodes: list[Node] = []
    imputed: list[str] = []
    for equation in written.equations:
        nodes += [equation.outcome, *equation.additions]
        nodes += [part.right for part in equation.parts.values()]
        if equation.addition("mi") or equation.addition("subset"):
            imputed += names_in(equation.outcome)
    for name in (name for node in nodes for name in names_in(node)):
        if name in variables.data.names and name not in imputed:
            variables.data.column(name)
