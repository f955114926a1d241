"""Hold `sensitivity`, with its four usual priors, against the true posteriors of 24 studies.

It needs CmdStan, so run it where `.ci/peers` runs its tests. The fits take about eight minutes,
and are kept in the folder for the next run:

    python benchmarks/reweighting/accuracy.py FOLDER [SEED]

The method was chosen on studies of seeds 1 to 3. The default, 4, played no part in that.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from studies import STUDIES, made

import covprior as cp
from covprior.priors import scaled

NUMBERS = ["mean", "sd", "median", "lower", "upper"]


def judged(report, known):
    """Give a row for each number under each other prior, in its true posterior SDs."""
    found = report.to_frame().set_index(["prior", "parameter"])
    off = found[NUMBERS] - known[NUMBERS]
    columns = {
        "off": off,
        "change_off": off.sub(off.loc["as fitted"], level="parameter"),
        "error": found.filter(like="_change_error").set_axis(NUMBERS, axis=1),
    }
    stacked = {name: x.div(known["sd"], axis=0).abs().stack() for name, x in columns.items()}
    rows = pd.DataFrame(stacked).rename_axis(["prior", "parameter", "number"]).reset_index()
    rows["published"] = rows.parameter.str.match("b_|cor_")
    return rows[rows.prior != "as fitted"]


def distant(model):
    """Give priors far from the fit's: every SD's prior narrowed 100 times, and sigma's too."""
    scales = model.of_kind("sd", "parameter")
    return model.with_priors({one.name: scaled(one.prior, 0.01) for one in scales})


def measured(numbers, seed, folder):
    """Give a table of all numbers, and one of the fits."""
    tables, fits = [], []
    for number in numbers:
        model, draws, known = made(number, seed, folder)
        report, study = cp.sensitivity(model, draws=draws), STUDIES[number]
        tables.append(rows := judged(report, known).assign(groups=study.groups, study=number))
        fits.append(
            {
                "study": f"{study.family}, {study.groups} groups: {study.formula}",
                "all published": rows[rows.published].off.notna().all(),
                "paragraph": "[Incomplete" not in report.paragraph(),
                "distant refused": bool(report.fit.under(distant(model)).problem),
                "lines": len(repr(report).splitlines()),
                "worst": round(rows.off.max(), 2),
                "worst change": round(rows.change_off.max(), 2),
            }
        )
    return pd.concat(tables), pd.DataFrame(fits).set_index("study")


def summarise(rows, fits):
    """Print the figures."""
    print(fits.to_string(), end="\n\n")
    for name in ("all published", "paragraph", "distant refused"):
        print(f"{name}: {fits[name].sum()} of {len(fits)} fits")
    for published, own in rows.groupby("published"):
        given, kind = own.dropna(), "fixed effects and correlations" if published else "the rest"
        many, few = given[given.groups >= 12], given[given.groups < 12]
        print(
            f"{kind}: {len(given):,} of {len(own):,} numbers given\n"
            f"  from 12 groups: {sum(many.off > 0.25)} of {len(many):,} are over 0.25 SDs off, "
            f"the worst by {many.off.max():.2f}\n"
            f"  with fewer: {sum(few.change_off > 0.35)} of {len(few):,} changes are over 0.35 "
            f"off, the worst by {few.change_off.max():.2f}\n"
            f"  within 1.96 stated errors: {np.mean(given.change_off <= 1.96 * given.error):.1%}"
        )


if __name__ == "__main__":
    folder, seed = Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 4
    folder.mkdir(exist_ok=True)
    summarise(*measured(range(len(STUDIES)), seed, folder))
