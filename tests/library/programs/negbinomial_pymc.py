# "count ~ 0 + Intercept + Trt + offset(log(Base / 4)) + (1 | patient)", negbinomial
import numpy as np
import pandas as pd
import pymc as pm
import pytensor.tensor as pt


def prepare(df):
    """Turn a data frame into arrays. Without the outcome, the model is the prior."""
    if df[['Trt', 'Base', 'patient']].isna().any(axis=None):
        raise ValueError("A predictor or a group has a missing value.")
    ones = np.ones(len(df))
    data = {"y": None, "offset": np.asarray(ones * (np.log((df['Base'].astype(float) / 4))))}
    if set(['count']) <= set(df.columns):
        if df[['count']].isna().any(axis=None):
            raise ValueError("An outcome is missing.")
        data["y"] = np.asarray(df['count'].astype(float)).astype(int)
    data["X"] = np.column_stack([
        ones,  # "Intercept"
        ones * df['Trt'].astype(float),  # "Trt"
    ])
    data["Z_patient"] = np.column_stack([
        ones,  # "Intercept"
    ])
    keys = pd.MultiIndex.from_frame(df[['patient']])
    data["group_patient"], labels = keys.factorize()  # in order of first appearance
    data["J_patient"] = len(labels)
    return data


def patient_effects(J, prefix="patient_"):
    """Call inside your model. Returns b, with one row for each group."""
    # Random effects, in order: "Intercept"
    tau = pm.Deterministic(prefix + "tau", pt.stack([
        pm.Truncated(prefix + "tau_0", pm.Normal.dist(mu=0.3, sigma=0.3), lower=0.0),
    ]))
    L = pt.eye(1)  # no correlations
    u = pm.Normal(prefix + "u", 0, 1, shape=(J, 1))
    return pm.Deterministic(prefix + "b", u @ (tau[:, None] * L).T)  # non-centred


def build_model(data):
    """Use it as pm.sample(model=build_model(prepare(df)))."""
    with pm.Model() as model:
        beta = pm.Deterministic("beta", pt.stack([
            pm.Normal('beta_Intercept', mu=0.0, sigma=0.3),
            pm.Laplace('beta_Trt', mu=0.0, b=0.2),
        ]))
        mu = data["offset"] + data["X"] @ beta
        b = patient_effects(data["J_patient"])
        mu = mu + (b[data["group_patient"]] * data["Z_patient"]).sum(axis=1)
        mu = pm.Deterministic("mu", mu)  # the linear predictor
        shape = pm.Gamma("shape", alpha=4.0, beta=2.0)
        pm.NegativeBinomial("y", mu=pm.math.exp(mu), alpha=shape, observed=data["y"])
    return model
