# "r2 ~ Gender + btype + (btype | id) + (1 | item)", bernoulli
import jax.numpy as jnp
import numpy as np
import numpyro
import numpyro.distributions as dist
import pandas as pd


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


def id_effects(J, prefix="id_"):
    """Call inside your model. Returns b, with one row for each group."""
    # Random effects, in order: "Intercept", "btypescold", "btypeshout"
    tau = numpyro.deterministic(prefix + "tau", jnp.stack([
        numpyro.sample(prefix + "tau_0", dist.HalfNormal(1.0)),
        numpyro.sample(prefix + "tau_1", dist.HalfNormal(1.0)),
        numpyro.sample(prefix + "tau_2", dist.HalfNormal(1.0)),
    ]))
    L = numpyro.sample(prefix + "L", dist.LKJCholesky(3, concentration=2.0))
    numpyro.deterministic(prefix + "R", L @ L.T)
    u = numpyro.sample(prefix + "u", dist.Normal(0, 1).expand([J, 3]).to_event(2))
    return numpyro.deterministic(prefix + "b", u @ (tau[:, None] * L).T)  # non-centred


def item_effects(J, prefix="item_"):
    """Call inside your model. Returns b, with one row for each group."""
    # Random effects, in order: "Intercept"
    tau = numpyro.deterministic(prefix + "tau", jnp.stack([
        numpyro.sample(prefix + "tau_0", dist.Weibull(0.5, 2.0)),
    ]))
    L = jnp.eye(1)  # no correlations
    u = numpyro.sample(prefix + "u", dist.Normal(0, 1).expand([J, 1]).to_event(2))
    return numpyro.deterministic(prefix + "b", u @ (tau[:, None] * L).T)  # non-centred


def model(data):
    """Use it as MCMC(NUTS(model), ...).run(key, prepare(df))."""
    beta = numpyro.deterministic("beta", jnp.stack([
        numpyro.sample('beta_Intercept', dist.StudentT(3.0, 0.0, 2.5)),
        numpyro.sample('beta_GenderM', dist.Logistic(0.0, 0.5)),
        numpyro.sample('beta_btypescold', dist.Logistic(0.0, 0.5)),
        numpyro.sample('beta_btypeshout', dist.Logistic(0.0, 0.5)),
    ]))
    mu = data["offset"] + data["X"] @ beta
    b = id_effects(data["J_id"])
    mu = mu + (b[data["group_id"]] * data["Z_id"]).sum(axis=1)
    b = item_effects(data["J_item"])
    mu = mu + (b[data["group_item"]] * data["Z_item"]).sum(axis=1)
    mu = numpyro.deterministic("mu", mu)  # the linear predictor
    with numpyro.plate("rows", len(mu)):
        numpyro.sample("y", dist.Bernoulli(logits=mu), obs=data["y"])
