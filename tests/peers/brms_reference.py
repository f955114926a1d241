"""What real brms makes of each case.

Run this file to rewrite tests/library/brms/results.json, which the quick tests compare with.
Name any sampled cases to draw again; the others keep their saved draws.
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from brms_cases import CASES, FOLDER, features, summarise

PREAMBLE = """
suppressMessages(library(brms))
icuSetCollate(locale = "en_US")
read <- function(file) {
  data <- read.csv(file, stringsAsFactors = TRUE)
  if ("flag" %in% names(data)) data$flag <- as.logical(data$flag)
  if ("dose" %in% names(data)) data$dose <- ordered(data$dose, c("n", "l", "m", "h", "x"))
  data
}
data <- read("data.csv")
"""
LAYOUT = """
lay_out <- function(formula, family, prior, data) {
  fit <- suppressWarnings(suppressMessages(
    brm(formula, data, family = family, prior = prior, empty = TRUE, backend = "mock")))
  sdata <- suppressWarnings(standata(fit))
  probed <- function(X) I(unname(drop(sin(seq_len(nrow(data))) %*% X)))
  terms <- lapply(unique(fit$ranef$id), function(id) {
    rows <- fit$ranef[fit$ranef$id == id, ]
    prefix <- brms:::combine_prefix(rows)
    index <- sdata[[paste0("J_", id)]]
    Z <- sdata[paste0("Z_", id, brms:::usc(prefix), "_", rows$cn)]
    plain <- !is.null(index) && all(lengths(Z) > 0)
    list(id = id, group = rows$group[1], correlated = rows$cor[1],
         names = I(paste0(brms:::usc(prefix, "suffix"), rows$coef)),
         by = I(paste0(rows$by[1], rows$bylevels[[1]])),
         probed = if (plain) probed(do.call(cbind, Z)),
         index = if (plain) c(probed(match(index, unique(index)) - 1)))
  })
  X <- lapply(grep("^X(_[a-z]+)?$", names(sdata), value = TRUE), function(name) {
    offset <- sdata[[sub("X", "offsets", name)]]
    list(parameter = if (name == "X") "mu" else substring(name, 3),
         names = I(as.character(colnames(sdata[[name]]))), probed = probed(sdata[[name]]),
         offset = if (is.null(offset)) 0 else c(probed(offset)))
  })
  list(X = X, terms = terms, code = as.character(fit$model), thresholds = max(0, sdata$nthres),
       uncentred = isFALSE(attr(fit$formula$formula, "center")),
       least = if (is.numeric(sdata$Y)) min(sdata$Y) else 0,
       outcomes = I(as.character(fit$formula$responses)))
}
cases <- jsonlite::read_json("cases.json")
run <- function(text) eval(parse(text = text), new.env())
results <- lapply(cases, function(case) tryCatch(
  lay_out(run(case$formula), run(case$family), run(case$prior), read(case$data)),
  error = function(error) list(error = conditionMessage(error))))
jsonlite::write_json(results, "layouts.json", auto_unbox = TRUE, digits = NA, null = "null")
"""
SAMPLER = """backend = "cmdstanr", chains = 1, warmup = 1000, iter = 13000, thin = 3, seed = 1,
    refresh = 0, silent = 2, sig_figs = 12"""
SAVE = """
set.seed(1)
write.csv(as.matrix(fit), "draws.csv", row.names = FALSE)
write.csv(posterior_linpred(fit), "linear.csv", row.names = FALSE)
write.csv(posterior_predict(fit), "y.csv", row.names = FALSE)
"""


def run_r(folder, frame, code):
    frame.to_csv(folder / "data.csv", index=False)
    (folder / "script.R").write_text(PREAMBLE + code, "utf-8")
    subprocess.run(["Rscript", "--encoding=UTF-8", "script.R"], cwd=folder, check=True)


def layouts(cases, folder):
    """What brms makes of each case, or its error. Nothing is compiled."""
    for case in {case.data: case for case in cases}.values():
        case.frame().to_csv(folder / f"{case.data}.csv", index=False)
    asked = [
        case._asdict() | {"data": f"{case.data}.csv", "family": _in_r(case.family)}
        for case in cases
    ]
    (folder / "cases.json").write_text(json.dumps(asked))
    run_r(folder, cases[0].frame(), LAYOUT)
    found = json.loads((folder / "layouts.json").read_text("utf-8"))
    return [one if "error" in one else _tidied(one) for one in found]


def _in_r(family):
    return f'"{family}"' if family.isidentifier() and family.islower() else family


def _tidied(found):
    """Read each parameter's prior and bounds from the Stan program."""
    code = re.sub(r"min_Y\b(?! =)", repr(found["least"]), found["code"])
    declared = code[code.index("\nparameters {") : code.index("\nmodel {")]

    def prior(variable, k=0, by=""):
        entry = rf"(?:to_vector\()?{variable}(?:\[{k}(?:, )?\]|\[i\]|\[{by}\])?\)?"
        law = re.search(rf"lprior \+= (\w+)_lpdf\({entry} \| (.*?)\)(?:;|\n)", code)
        constant = re.search(rf"\n  {variable}(?:\[{k}\])? = ([\d.]+);", code)
        bounds = re.search(rf"(?:real|vector|matrix)(<[^>]*>)?(?:\[[^;]*\])? {variable};", declared)
        ends = dict(re.findall(r"(lower|upper)=([^,>]+)", bounds and bounds[1] or ""))
        text = f"{law[1]}({law[2]})" if law else f"constant({constant[1]})" if constant else ""
        return [text, ends.get("lower", ""), ends.get("upper", "")]

    priors, terms = {}, []
    for k in range(1, found["thresholds"] + 1):
        name = "b_Intercept" if found["uncentred"] else "Intercept"
        priors[f"{name}[{k}]"] = prior("Intercept", k)
    for X in found["X"]:
        s = "" if X["parameter"] == "mu" else f"_{X['parameter']}"
        centred = f"real Intercept{s};" in re.sub("<.*?>", "", declared)
        if centred:
            priors[f"Intercept{s}"] = prior(f"Intercept{s}")
        for k, name in enumerate(X["names"][centred:], 1):
            priors[f"b{s}_{name}"] = prior(f"b{s}", k)
    for name in re.findall(r"real(?:<.*>)? ((?:sigma|shape|zi|ndt)\w*);", declared):
        priors[name] = prior(name)
    for term in found["terms"]:
        for by, level in enumerate(term["by"], 1):
            names = [f"{name}:{level}" if level else name for name in term["names"]]
            terms.append({key: term[key] for key in term.keys() - {"id", "by"}} | {"names": names})
            for k, name in enumerate(names, 1):
                priors[f"sd_{term['group']}__{name}"] = prior(f"sd_{term['id']}", k)
            if term["correlated"] and len(names) > 1:
                factor = prior(f"L_{term['id']}", by=by)
                priors[f"cor_{term['group']}__{names[0]}__{names[1]}"] = factor
    if "Lrescor" in declared:
        terms.append({"group": "rescor", "names": found["outcomes"], "correlated": True})
        priors["rescor__" + "__".join(found["outcomes"][:2])] = prior("Lrescor")
    return {"X": {X.pop("parameter"): X for X in found["X"]}, "terms": terms, "priors": priors}


def saved_draws(folder, centred=True):
    draws = pd.read_csv(folder / "draws.csv")
    if not centred:  # brms then saves the thresholds twice.
        draws = draws.drop(columns=draws.filter(regex=r"^Intercept\[").columns)
    linear, y = (pd.read_csv(folder / name).to_numpy(float) for name in ("linear.csv", "y.csv"))
    if "Intercept[1]" in draws:  # Our linear predictor goes with the centred thresholds.
        linear = linear - np.asarray(draws["b_Intercept[1]"] - draws["Intercept[1]"])[:, None]
    kept = draws.filter(regex="^(b_|sd_|cor_|Intercept|(sigma|shape|zi|ndt|disc)$)")
    for name in kept.filter(regex="^Intercept"):  # The priors are on these, and not on b_Intercept.
        start, _, parameter = name.partition("_")
        kept = kept.drop(columns=f"b_{parameter}_{start}" if parameter else f"b_{name}")
    found = features(linear, y) | {name: np.asarray(kept[name]) for name in kept}
    return {name: summarise(values) for name, values in found.items()}


def prior_draws(case, folder):
    code = f"priors <- {{{case.prior}}}\nfit <- brm({case.formula}, data, {_in_r(case.family)}, "
    run_r(folder, case.frame(), f'{code}prior = priors, sample_prior = "only", {SAMPLER}){SAVE}')
    return saved_draws(folder)


if __name__ == "__main__":
    path = FOLDER / "results.json"
    old, lines = json.loads(path.read_text()), []
    with tempfile.TemporaryDirectory() as scratch:
        for name, result in zip(CASES, layouts(list(CASES.values()), Path(scratch)), strict=True):
            if name in sys.argv[1:]:
                result["draws"] = prior_draws(CASES[name], Path(scratch))
            elif "draws" in old.get(name, {}):
                result["draws"] = old[name]["draws"]
            lines.append(f"{json.dumps(name)}: {json.dumps(result, sort_keys=True)}")
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n")
