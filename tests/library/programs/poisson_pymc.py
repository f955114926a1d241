# "count ~ scale(Age) + log(Base) * factor(Trt) + (1 + visit | patient)", poisson
import numpy as np
import pandas as pd
import pymc as pm
import pytensor.tensor as pt


def scale(x):
    return (x - x.mean()) / x.std(ddof=1)


def prepare(df):
    """Turn a data frame into arrays. Without the outcome, the model is the prior."""
    if df[['visit', 'Age', 'Base', 'Trt', 'patient']].isna().any(axis=None):
        raise ValueError("A predictor or a group has a missing value.")
    ones = np.ones(len(df))
    data = {"y": None, "offset": np.asarray(ones * (0))}
    if set(['count']) <= set(df.columns):
        if df[['count']].isna().any(axis=None):
            raise ValueError("An outcome is missing.")
        data["y"] = np.asarray(df['count'].astype(float)).astype(int)
    data["X"] = np.column_stack([
        ones,  # "Intercept"
        ones * scale(df['Age'].astype(float)),  # "scaleAge"
        ones * np.log(df['Base'].astype(float)),  # "logBase"
        ones * (df['Trt'] == 1),  # "factorTrt1"
        ones * np.log(df['Base'].astype(float)) * (df['Trt'] == 1),  # "logBase:factorTrt1"
    ])
    data["X"][:, 1:] -= data["X"][:, 1:].mean(axis=0)  # centred, as in brms
    data["Z_patient"] = np.column_stack([
        ones,  # "Intercept"
        ones * df['visit'].astype(float),  # "visit"
    ])
    keys = pd.MultiIndex.from_frame(df[['patient']])
    data["group_patient"], labels = keys.factorize()  # in order of first appearance
    data["J_patient"] = len(labels)
    return data


def lkj_cholesky(name, q, eta):
    """The Cholesky factor of an LKJ matrix, from its independent partial correlations."""
    i, j = np.tril_indices(q, -1)
    alpha = eta + (q - 2 - j) / 2
    partial = pt.set_subtensor(pt.zeros((q, q))[i, j], 2 * pm.Beta(name, alpha, alpha) - 1)
    used = pt.log1p(-partial**2)  # Each entry takes a share of what is left of its row.
    return (partial + pt.eye(q)) * pt.exp((used.cumsum(axis=1) - used) / 2)


def patient_effects(J, prefix="patient_"):
    """Call inside your model. Returns b, with one row for each group."""
    # Random effects, in order: "Intercept", "visit"
    tau = pm.Deterministic(prefix + "tau", pt.stack([
        pm.HalfNormal(prefix + "tau_0", sigma=0.5),
        pm.LogNormal(prefix + "tau_1", mu=-3.0, sigma=0.5),
    ]))
    L = lkj_cholesky(prefix + "partials_from_0_to_1", 2, eta=4.0)
    pm.Deterministic(prefix + "R", L @ L.T)
    u = pm.Normal(prefix + "u", 0, 1, shape=(J, 2))
    return pm.Deterministic(prefix + "b", u @ (tau[:, None] * L).T)  # non-centred


def build_model(data):
    """Use it as pm.sample(model=build_model(prepare(df)))."""
    with pm.Model() as model:
        beta = pm.Deterministic("beta", pt.stack([
            pm.Normal('beta_Intercept', mu=1.5, sigma=0.5),
            pm.Normal('beta_scaleAge', mu=0.0, sigma=0.3),
            pm.Normal('beta_logBase', mu=0.0, sigma=0.3),
            pm.Normal('beta_factorTrt1', mu=0.0, sigma=0.3),
            pm.Normal('beta_logBase:factorTrt1', mu=0.0, sigma=0.3),
        ]))
        mu = data["offset"] + data["X"] @ beta
        b = patient_effects(data["J_patient"])
        mu = mu + (b[data["group_patient"]] * data["Z_patient"]).sum(axis=1)
        mu = pm.Deterministic("mu", mu)  # the linear predictor
        pm.Poisson("y", mu=pm.math.exp(mu), observed=data["y"])
    return model
