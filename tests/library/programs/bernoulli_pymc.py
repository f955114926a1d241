# "r2 ~ Gender + btype + (btype | id) + (1 | item)", bernoulli
import numpy as np
import pandas as pd
import pymc as pm
import pytensor.tensor as pt


def prepare(df):
    """Turn a data frame into arrays. Without the outcome, the model is the prior."""
    if df[['btype', 'Gender', 'id', 'item']].isna().any(axis=None):
        raise ValueError("A predictor or a group has a missing value.")
    ones = np.ones(len(df))
    data = {"y": None, "offset": np.asarray(ones * (0))}
    if set(['r2']) <= set(df.columns):
        if df[['r2']].isna().any(axis=None):
            raise ValueError("An outcome is missing.")
        data["y"] = np.asarray((df['r2'].astype(str) == 'Y')).astype(int)
    data["X"] = np.column_stack([
        ones,  # "Intercept"
        ones * (df['Gender'].astype(str) == 'M'),  # "GenderM"
        ones * (df['btype'].astype(str) == 'scold'),  # "btypescold"
        ones * (df['btype'].astype(str) == 'shout'),  # "btypeshout"
    ])
    data["X"][:, 1:] -= data["X"][:, 1:].mean(axis=0)  # centred, as in brms
    data["Z_id"] = np.column_stack([
        ones,  # "Intercept"
        ones * (df['btype'].astype(str) == 'scold'),  # "btypescold"
        ones * (df['btype'].astype(str) == 'shout'),  # "btypeshout"
    ])
    keys = pd.MultiIndex.from_frame(df[['id']])
    data["group_id"], labels = keys.factorize()  # in order of first appearance
    data["J_id"] = len(labels)
    data["Z_item"] = np.column_stack([
        ones,  # "Intercept"
    ])
    keys = pd.MultiIndex.from_frame(df[['item']])
    data["group_item"], labels = keys.factorize()  # in order of first appearance
    data["J_item"] = len(labels)
    return data


def lkj_cholesky(name, q, eta):
    """The Cholesky factor of an LKJ matrix, from its independent partial correlations."""
    i, j = np.tril_indices(q, -1)
    alpha = eta + (q - 2 - j) / 2
    partial = pt.set_subtensor(pt.zeros((q, q))[i, j], 2 * pm.Beta(name, alpha, alpha) - 1)
    used = pt.log1p(-partial**2)  # Each entry takes a share of what is left of its row.
    return (partial + pt.eye(q)) * pt.exp((used.cumsum(axis=1) - used) / 2)


def id_effects(J, prefix="id_"):
    """Call inside your model. Returns b, with one row for each group."""
    # Random effects, in order: "Intercept", "btypescold", "btypeshout"
    tau = pm.Deterministic(prefix + "tau", pt.stack([
        pm.HalfNormal(prefix + "tau_0", sigma=1.0),
        pm.HalfNormal(prefix + "tau_1", sigma=1.0),
        pm.HalfNormal(prefix + "tau_2", sigma=1.0),
    ]))
    L = lkj_cholesky(prefix + "partials_from_0_to_1", 3, eta=2.0)
    pm.Deterministic(prefix + "R", L @ L.T)
    u = pm.Normal(prefix + "u", 0, 1, shape=(J, 3))
    return pm.Deterministic(prefix + "b", u @ (tau[:, None] * L).T)  # non-centred


def item_effects(J, prefix="item_"):
    """Call inside your model. Returns b, with one row for each group."""
    # Random effects, in order: "Intercept"
    tau = pm.Deterministic(prefix + "tau", pt.stack([
        pm.Weibull(prefix + "tau_0", alpha=2.0, beta=0.5),
    ]))
    L = pt.eye(1)  # no correlations
    u = pm.Normal(prefix + "u", 0, 1, shape=(J, 1))
    return pm.Deterministic(prefix + "b", u @ (tau[:, None] * L).T)  # non-centred


def build_model(data):
    """Use it as pm.sample(model=build_model(prepare(df)))."""
    with pm.Model() as model:
        beta = pm.Deterministic("beta", pt.stack([
            pm.StudentT('beta_Intercept', nu=3.0, mu=0.0, sigma=2.5),
            pm.Logistic('beta_GenderM', mu=0.0, s=0.5),
            pm.Logistic('beta_btypescold', mu=0.0, s=0.5),
            pm.Logistic('beta_btypeshout', mu=0.0, s=0.5),
        ]))
        mu = data["offset"] + data["X"] @ beta
        b = id_effects(data["J_id"])
        mu = mu + (b[data["group_id"]] * data["Z_id"]).sum(axis=1)
        b = item_effects(data["J_item"])
        mu = mu + (b[data["group_item"]] * data["Z_item"]).sum(axis=1)
        mu = pm.Deterministic("mu", mu)  # the linear predictor
        pm.Bernoulli("y", logit_p=mu, observed=data["y"])
    return model
