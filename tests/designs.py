"""Designs that several tests and benchmarks share."""

import numpy as np
import pandas as pd

import covprior as cp

READING_FORMULA = "rt ~ a * b + (1 + a * b | subject) + (1 + a | item)"
READING_PRIOR = """c(prior(normal(6, 0.5), class = Intercept), prior(normal(0, 0.1), class = b),
    prior(normal(0, 0.2), class = sd), prior(normal(0, 0.5), class = sigma),
    prior(lkj(2), class = cor))"""
SLEEP = pd.DataFrame(cp.sleepstudy()._asdict())


def reading_rows(subjects=48, items=40):
    """Every subject reads every item, in one of four conditions."""
    subject, item = np.divmod(np.arange(subjects * items), items)
    condition = (subject + item) % 4
    return pd.DataFrame(
        {"subject": subject, "item": item, "a": condition % 2 - 0.5, "b": condition // 2 - 0.5}
    )


def reading_model(rows=None):
    rows = reading_rows() if rows is None else rows
    return cp.Model.from_brms(READING_FORMULA, rows, family="lognormal", prior=READING_PRIOR)
