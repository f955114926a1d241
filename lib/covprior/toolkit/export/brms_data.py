"""R code that makes later data mean what the model's own meant, or stops with the cause."""

from collections.abc import Iterable

from ..models.design import ModelDesign, Reading
from ..models.specification import Specification
from ..reading.spelling import quoted

_NEED = "need <- function(ok, ...) if (!isTRUE(all(ok))) stop(..., call. = FALSE)"
_HELPERS = {
    "as_planned": """\
as_planned <- function(data, name, levels, every = TRUE, ordered = FALSE) {
  text <- as.character(data[[name]])
  need(c(text %in% levels, !every | levels %in% text), "The model has the levels ",
       toString(levels), " for ", name, ", but the data have ", toString(head(unique(text), 30)))
  factor(text, levels, ordered = ordered)
}""",
    "need_coding": """\
need_coding <- function(data, name, planned) {
  found <- sort(unique(data[[name]]))
  same <- abs(outer(found, planned, "-")) < 1e-6 * diff(range(planned))
  need(c(rowSums(same), colSums(same)) > 0, "The model codes ", name, " as ", toString(planned),
       ", but the data have ", toString(head(found, 30)),
       ". Recode it, or make the model again from these data.")
}""",
}
_CONTRASTS = """\
need(getOption("contrasts") == c("contr.treatment", "contr.poly"),
     "The priors assume R's usual coding of factors. ",
     "First run options(contrasts = c('contr.treatment', 'contr.poly')).")"""


def columns(model: Specification) -> list[str]:
    """Return the names of all columns that the model reads."""
    design = model.whole
    keys = [key for term in model.terms for key in term.keys]
    return list(dict.fromkeys([*design.response.columns, *design.readings, *keys]))


def checks(model: Specification) -> list[str]:
    """Return the lines of `fit_model` that come before `brm`."""
    design = model.whole
    lines = _planned(design) if design.response.y is None else []
    lines += [
        f"for (name in {_vector(columns(model))}) {{",
        '  need(name %in% names(data), "The data have no column ", name)',
        '  need(!is.na(data[[name]]), name, " has a missing value. Drop or fill that row.")',
        "}",
    ]
    if any(variable.levels for variable in design.variables.values()):
        lines += _CONTRASTS.splitlines()
    for key in dict.fromkeys(key for term in model.terms for key in term.keys):
        lines += [
            f"plain <- tolower(trimws(unique({_column(key)})))",
            f"need(nzchar(plain) & (is.factor({_column(key)}) | !duplicated(plain)),",
            f"     {quoted(f'{key} has a blank label, or one in two spellings.')})",
        ]
    for name, reading in design.readings.items():
        is_label = bool(design.response.labels) and name == design.response.text
        lines += _as_read(name, reading._replace(levels=()) if is_label else reading)
    return lines + _outcome(design)


def helpers(lines: list[str]) -> list[str]:
    """Return the R functions that these checks call."""
    return [_NEED, *(code for name, code in _HELPERS.items() if f"{name}(" in "".join(lines))]


def _planned(design: ModelDesign) -> list[str]:
    names = _vector(design.response.columns)
    filler = max(design.judged[0], not design.family.outcome.whole)
    return [
        f"planned <- !any(tolower({names}) %in% tolower(trimws(names(data))))",
        'if (planned) message("The data have no outcomes, so this samples from the prior.")',
        f"if (planned) data[{names}] <- {filler:g}  # brms wants outcomes, and ignores these.",
    ]


def _as_read(name: str, reading: Reading) -> list[str]:
    column, lines = _column(name), []
    if reading.logical:
        problem = quoted(f"{name} must hold TRUE and FALSE.")
        lines = [
            f"{column} <- as.logical(as.character({column}))",
            f"need(!is.na({column}), {problem})",
        ]
    if reading.numeric:
        lines = [f"need(is.numeric({column}), {quoted(f'{name} must hold numbers.')})"]
    if reading.coding:
        planned = ", ".join(f"{value:.15g}" for value in reading.coding)
        lines.append(f"need_coding(data, {quoted(name)}, c({planned}))")
    if reading.levels and (reading.numeric or reading.logical):
        values = ", ".join(reading.levels)
        problem = quoted(f"The model has the levels {values} for {name}, and the data do not.")
        lines.append(f"need(setequal(signif({column}, 12), signif(c({values}), 12)), {problem})")
    elif reading.levels:
        order = ", ordered = TRUE" * reading.ordered
        lines.append(
            f"{column} <- as_planned(data, {quoted(name)}, {_vector(reading.levels)}{order})"
        )
    return lines


def _outcome(design: ModelDesign) -> list[str]:
    """brms checks counts and ranges itself. But it takes any two values for 0 and 1."""
    response, outcome = design.response, design.family.outcome
    column = _column(response.text)
    if response.labels:
        coded = (
            f"as_planned(data, {quoted(response.text)}, {_vector(response.labels)}, every = FALSE)"
        )
        return [f"{column} <- as.integer({coded}){' - 1L' * (outcome.above < 0)}"]
    if outcome.labels:
        low, high = design.judged
        problem = quoted(f"{response.text} must be {outcome.words}.")
        values = f"with(data, {response.text})"
        return [f"need(!is.factor({values}) && all({values} %in% {low:g}:{high:g}), {problem})"]
    return []


def _column(name: str) -> str:
    return f"data[[{quoted(name)}]]"


def _vector(texts: Iterable[str]) -> str:
    return f"c({', '.join(map(quoted, texts))})"
