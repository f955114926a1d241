# "incidence | trials(size) ~ factor(period) + (1 | herd)", binomial
import numpy as np
import pandas as pd
import pymc as pm
import pytensor.tensor as pt


def prepare(df):
    """Turn a data frame into arrays. Without the outcome, the model is the prior."""
    if df[['period', 'herd', 'size']].isna().any(axis=None):
        raise ValueError("A predictor or a group has a missing value.")
    ones = np.ones(len(df))
    data = {"y": None, "offset": np.asarray(ones * (0))}
    if set(['incidence']) <= set(df.columns):
        if df[['incidence']].isna().any(axis=None):
            raise ValueError("An outcome is missing.")
        data["y"] = np.asarray(df['incidence'].astype(float)).astype(int)
    data["trials"] = np.asarray(ones * df['size'].astype(float)).astype(int)
    data["X"] = np.column_stack([
        ones,  # "Intercept"
        ones * (df['period'] == 2),  # "factorperiod2"
        ones * (df['period'] == 3),  # "factorperiod3"
        ones * (df['period'] == 4),  # "factorperiod4"
    ])
    data["X"][:, 1:] -= data["X"][:, 1:].mean(axis=0)  # centred, as in brms
    data["Z_herd"] = np.column_stack([
        ones,  # "Intercept"
    ])
    keys = pd.MultiIndex.from_frame(df[['herd']])
    data["group_herd"], labels = keys.factorize()  # in order of first appearance
    data["J_herd"] = len(labels)
    return data


def herd_effects(J, prefix="herd_"):
    """Call inside your model. Returns b, with one row for each group."""
    # Random effects, in order: "Intercept"
    tau = pm.Deterministic(prefix + "tau", pt.stack([
        pm.HalfStudentT(prefix + "tau_0", nu=3.0, sigma=2.5),
    ]))
    L = pt.eye(1)  # no correlations
    u = pm.Normal(prefix + "u", 0, 1, shape=(J, 1))
    return pm.Deterministic(prefix + "b", u @ (tau[:, None] * L).T)  # non-centred


def build_model(data):
    """Use it as pm.sample(model=build_model(prepare(df)))."""
    with pm.Model() as model:
        beta = pm.Deterministic("beta", pt.stack([
            pm.StudentT('beta_Intercept', nu=3.0, mu=0.0, sigma=2.5),
            pm.StudentT('beta_factorperiod2', nu=5.0, mu=0.0, sigma=1.0),
            pm.StudentT('beta_factorperiod3', nu=5.0, mu=0.0, sigma=1.0),
            pm.StudentT('beta_factorperiod4', nu=5.0, mu=0.0, sigma=1.0),
        ]))
        mu = data["offset"] + data["X"] @ beta
        b = herd_effects(data["J_herd"])
        mu = mu + (b[data["group_herd"]] * data["Z_herd"]).sum(axis=1)
        mu = pm.Deterministic("mu", mu)  # the linear predictor
        trials = data["trials"]
        pm.Binomial("y", n=trials, logit_p=mu, observed=data["y"])
    return model
