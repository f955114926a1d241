# "y ~ c + flag + (1 | g) + (0 + I(x^2) + a || g) + (1 | g:a)", lognormal
import jax.numpy as jnp
import numpy as np
import numpyro
import numpyro.distributions as dist
import pandas as pd


def prepare(df):
    """Turn a data frame into arrays. Without the outcome, the model is the prior."""
    if df[['x', 'a', 'c', 'flag', 'g']].isna().any(axis=None):
        raise ValueError("A predictor or a group has a missing value.")
    ones = np.ones(len(df))
    data = {"y": None, "offset": np.asarray(ones * (0))}
    if set(['y']) <= set(df.columns):
        if df[['y']].isna().any(axis=None):
            raise ValueError("An outcome is missing.")
        data["y"] = np.asarray(df['y'].astype(float)).astype(float)
    data["X"] = np.column_stack([
        ones,  # "Intercept"
        ones * (df['c'].astype(str) == 'W_3'),  # "cW_3"
        ones * (df['c'].astype(str) == 'w-2'),  # "cwM2"
        ones * (df['flag'] == True),  # "flagTRUE"
    ])
    data["Z_g"] = np.column_stack([
        ones,  # "Intercept"
    ])
    keys = pd.MultiIndex.from_frame(df[['g']])
    data["group_g"], labels = keys.factorize()  # in order of first appearance
    data["J_g"] = len(labels)
    data["Z_g2"] = np.column_stack([
        ones * (df['x'].astype(float) ** 2),  # "IxE2"
        ones * (df['a'].astype(str) == 'b low'),  # "ablow"
        ones * (df['a'].astype(str) == 'High'),  # "aHigh"
    ])
    keys = pd.MultiIndex.from_frame(df[['g']])
    data["group_g2"], labels = keys.factorize()  # in order of first appearance
    data["J_g2"] = len(labels)
    data["Z_g_a"] = np.column_stack([
        ones,  # "Intercept"
    ])
    keys = pd.MultiIndex.from_frame(df[['g', 'a']])
    data["group_g_a"], labels = keys.factorize()  # in order of first appearance
    data["J_g_a"] = len(labels)
    return data


def g_effects(J, prefix="g_"):
    """Call inside your model. Returns b, with one row for each group."""
    # Random effects, in order: "Intercept"
    tau = numpyro.deterministic(prefix + "tau", jnp.stack([
        numpyro.sample(prefix + "tau_0", dist.HalfNormal(0.3)),
    ]))
    L = jnp.eye(1)  # no correlations
    u = numpyro.sample(prefix + "u", dist.Normal(0, 1).expand([J, 1]).to_event(2))
    return numpyro.deterministic(prefix + "b", u @ (tau[:, None] * L).T)  # non-centred


def g2_effects(J, prefix="g2_"):
    """Call inside your model. Returns b, with one row for each group."""
    # Random effects, in order: "IxE2", "ablow", "aHigh"
    tau = numpyro.deterministic(prefix + "tau", jnp.stack([
        numpyro.sample(prefix + "tau_0", dist.Exponential(rate=20.0)),
        numpyro.sample(prefix + "tau_1", dist.Exponential(rate=20.0)),
        numpyro.sample(prefix + "tau_2", dist.Exponential(rate=20.0)),
    ]))
    L = jnp.eye(3)  # no correlations
    u = numpyro.sample(prefix + "u", dist.Normal(0, 1).expand([J, 3]).to_event(2))
    return numpyro.deterministic(prefix + "b", u @ (tau[:, None] * L).T)  # non-centred


def g_a_effects(J, prefix="g_a_"):
    """Call inside your model. Returns b, with one row for each group."""
    # Random effects, in order: "Intercept"
    tau = numpyro.deterministic(prefix + "tau", jnp.stack([
        0.2,
    ]))
    L = jnp.eye(1)  # no correlations
    u = numpyro.sample(prefix + "u", dist.Normal(0, 1).expand([J, 1]).to_event(2))
    return numpyro.deterministic(prefix + "b", u @ (tau[:, None] * L).T)  # non-centred


def model(data):
    """Use it as MCMC(NUTS(model), ...).run(key, prepare(df))."""
    beta = numpyro.deterministic("beta", jnp.stack([
        6.0,
        numpyro.sample('beta_cW_3', dist.Normal(1.0, 0.1)),
        numpyro.sample('beta_cwM2', dist.StudentT(4.0, -1.0, 0.1)),
        0.5,
    ]))
    mu = data["offset"] + data["X"] @ beta
    b = g_effects(data["J_g"])
    mu = mu + (b[data["group_g"]] * data["Z_g"]).sum(axis=1)
    b = g2_effects(data["J_g2"])
    mu = mu + (b[data["group_g2"]] * data["Z_g2"]).sum(axis=1)
    b = g_a_effects(data["J_g_a"])
    mu = mu + (b[data["group_g_a"]] * data["Z_g_a"]).sum(axis=1)
    mu = numpyro.deterministic("mu", mu)  # the linear predictor
    sigma = numpyro.sample("sigma", dist.LogNormal(-1.75327894866, 0.333954423259))
    with numpyro.plate("rows", len(mu)):
        numpyro.sample("y", dist.LogNormal(mu, sigma), obs=data["y"])
