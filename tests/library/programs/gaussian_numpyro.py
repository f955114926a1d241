# "reaction ~ 1 + days + (1 + days | subject)", gaussian
import jax.numpy as jnp
import numpy as np
import numpyro
import numpyro.distributions as dist
import pandas as pd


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
    tau = numpyro.deterministic(prefix + "tau", jnp.stack([
        numpyro.sample(prefix + "tau_0", dist.LogNormal(3.54503841789, 0.333954423259)),
        numpyro.sample(prefix + "tau_1", dist.FoldedDistribution(dist.StudentT(5.0, 0.0, 9.0))),
    ]))
    rho = 2 * numpyro.sample(prefix + "rho_from_0_to_1", dist.Beta(2.55933078436, 15.6005098617)) - 1
    L = jnp.stack([jnp.stack([1.0, 0.0]), jnp.stack([rho, (1 - rho**2) ** 0.5])])
    numpyro.deterministic(prefix + "R", L @ L.T)
    u = numpyro.sample(prefix + "u", dist.Normal(0, 1).expand([J, 2]).to_event(2))
    return numpyro.deterministic(prefix + "b", u @ (tau[:, None] * L).T)  # non-centred


def model(data):
    """Use it as MCMC(NUTS(model), ...).run(key, prepare(df))."""
    beta = numpyro.deterministic("beta", jnp.stack([
        numpyro.sample('beta_Intercept', dist.Normal(250.0, 20.0)),
        10.0,
    ]))
    mu = data["offset"] + data["X"] @ beta
    b = subject_effects(data["J_subject"])
    mu = mu + (b[data["group_subject"]] * data["Z_subject"]).sum(axis=1)
    mu = numpyro.deterministic("mu", mu)  # the linear predictor
    sigma = 25.0
    with numpyro.plate("rows", len(mu)):
        numpyro.sample("y", dist.Normal(mu, sigma), obs=data["y"])
