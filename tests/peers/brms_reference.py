"""What real brms makes of each case.

Run this file to rewrite tests/library/brms/results.json, which the quick tests compare with.
"""

import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from brms_cases import CASES, FOLDER, SAMPLED, features, summarise

PREAMBLE = """
suppressMessages(library(brms))
icuSetCollate(locale = "en_US")
data <- read.csv("data.csv")
"""
LAYOUT = """
if ("flag" %in% names(data)) data$flag <- as.logical(data$flag)  # R reads True as text.
sdata <- standata(formula, data)
weights <- sin(seq_len(nrow(data)))
empty <- brm(formula, data, empty = TRUE, backend = "mock")
terms <- lapply(unique(empty$ranef$id), function(id) {
  rows <- empty$ranef[empty$ranef$id == id, ]
  index <- sdata[[paste0("J_", id)]]
  Z <- sapply(rows$cn, function(k) sdata[[paste0("Z_", id, "_", k)]])
  list(group = rows$group[1], names = I(rows$coef), correlated = rows$cor[1],
       probed = I(drop(weights %*% Z)), index = sum(weights * (match(index, unique(index)) - 1)))
})
defaults <- subset(as.data.frame(default_prior(formula, data)), prior != "")
result <- list(
  X = list(names = I(colnames(sdata$X)), probed = I(unname(drop(weights %*% sdata$X)))),
  terms = terms, defaults = as.list(setNames(defaults$prior, defaults$class)))
jsonlite::write_json(result, "layout.json", auto_unbox = TRUE, digits = NA)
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


def saved_draws(folder):
    draws = pd.read_csv(folder / "draws.csv")
    linear, y = (pd.read_csv(folder / name).to_numpy(float) for name in ("linear.csv", "y.csv"))
    kept = draws.filter(regex="^(b_|sd_|cor_|sigma$|shape$|Intercept$)")
    if "Intercept" in kept:
        kept = kept.drop(columns="b_Intercept")
    found = features(linear, y) | {name: np.asarray(kept[name]) for name in kept}
    return {name: summarise(values) for name, values in found.items()}


def ask_brms(name, folder):
    case = CASES[name]
    code = f"formula <- bf({case.formula}, family = {case.family}())\n{LAYOUT}"
    if name in SAMPLED:
        code += f"priors <- {case.prior}\n"
        code += f'fit <- brm(formula, data, prior = priors, sample_prior = "only", {SAMPLER}){SAVE}'
    run_r(folder, case.frame(), code)
    result = json.loads((folder / "layout.json").read_text("utf-8"))
    if name in SAMPLED:
        result["draws"] = saved_draws(folder)
    return result


if __name__ == "__main__":
    lines = []
    for name in CASES:
        with tempfile.TemporaryDirectory() as scratch:
            lines.append(f"{json.dumps(name)}: {json.dumps(ask_brms(name, Path(scratch)))}")
    (FOLDER / "results.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
