# "reaction ~ 1 + days + (1 + days | subject)", gaussian
import numpy as np
import pandas as pd
import pymc as pm
import pytensor.tensor as pt


def prepare(df):
    """Turn a data frame into arrays. Without the outcome, the model is the prior."""
    if df[['days', 'subject']].isna().any(axis=None):
        raise ValueError("A predictor or a group has a missing value.")
    ones = np.ones(len(df))
    data = {"y": None, "offset": np.asarray(ones * (0))}
    if set(['reaction']) <= set(df.columns):
        if df[['reaction']].isna().any(axis=None):
            raise ValueError("An outcome is missing.")
        data["y"] = np.asarray(df['reaction'].astype(float)).astype(float)
    data["X"] = np.column_stack([
        ones,  # "Intercept"
        ones * df['days'].astype(float),  # "days"
    ])
    data["Z_subject"] = np.column_stack([
        ones,  # "Intercept"
        ones * df['days'].astype(float),  # "days"
    ])
    keys = pd.MultiIndex.from_frame(df[['subject']])
    data["group_subject"], labels = keys.factorize()  # in order of first appearance
    data["J_subject"] = len(labels)
    return data


def subject_effects(J, prefix="subject_"):
    """Call inside your model. Returns b, with one row for each group."""
    # Random effects, in order: "Intercept", "days"
    tau = pm.Deterministic(prefix + "tau", pt.stack([
        pm.LogNormal(prefix + "tau_0", mu=3.54503841789, sigma=0.333954423259),
        pm.HalfStudentT(prefix + "tau_1", nu=5.0, sigma=9.0),
    ]))
    rho = 2 * pm.Beta(prefix + "rho_from_0_to_1", alpha=2.55933078436, beta=15.6005098617) - 1
    L = pt.stack([pt.stack([1.0, 0.0]), pt.stack([rho, (1 - rho**2) ** 0.5])])
    pm.Deterministic(prefix + "R", L @ L.T)
    u = pm.Normal(prefix + "u", 0, 1, shape=(J, 2))
    return pm.Deterministic(prefix + "b", u @ (tau[:, None] * L).T)  # non-centred


def build_model(data):
    """Use it as pm.sample(model=build_model(prepare(df)))."""
    with pm.Model() as model:
        beta = pm.Deterministic("beta", pt.stack([
            pm.Normal('beta_Intercept', mu=250.0, sigma=20.0),
            10.0,
        ]))
        mu = data["offset"] + data["X"] @ beta
        b = subject_effects(data["J_subject"])
        mu = mu + (b[data["group_subject"]] * data["Z_subject"]).sum(axis=1)
        mu = pm.Deterministic("mu", mu)  # the linear predictor
        sigma = 25.0
        pm.Normal("y", mu=mu, sigma=sigma, observed=data["y"])
    return model
