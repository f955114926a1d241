# "incidence | trials(size) ~ factor(period) + (1 | herd)", binomial
import jax.numpy as jnp
import numpy as np
import numpyro
import numpyro.distributions as dist
import pandas as pd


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
    tau = numpyro.deterministic(prefix + "tau", jnp.stack([
        numpyro.sample(prefix + "tau_0", dist.FoldedDistribution(dist.StudentT(3.0, 0.0, 2.5))),
    ]))
    L = jnp.eye(1)  # no correlations
    u = numpyro.sample(prefix + "u", dist.Normal(0, 1).expand([J, 1]).to_event(2))
    return numpyro.deterministic(prefix + "b", u @ (tau[:, None] * L).T)  # non-centred


def model(data):
    """Use it as MCMC(NUTS(model), ...).run(key, prepare(df))."""
    beta = numpyro.deterministic("beta", jnp.stack([
        numpyro.sample('beta_Intercept', dist.StudentT(3.0, 0.0, 2.5)),
        numpyro.sample('beta_factorperiod2', dist.StudentT(5.0, 0.0, 1.0)),
        numpyro.sample('beta_factorperiod3', dist.StudentT(5.0, 0.0, 1.0)),
        numpyro.sample('beta_factorperiod4', dist.StudentT(5.0, 0.0, 1.0)),
    ]))
    mu = data["offset"] + data["X"] @ beta
    b = herd_effects(data["J_herd"])
    mu = mu + (b[data["group_herd"]] * data["Z_herd"]).sum(axis=1)
    mu = numpyro.deterministic("mu", mu)  # the linear predictor
    trials = data["trials"]
    with numpyro.plate("rows", len(mu)):
        numpyro.sample("y", dist.Binomial(trials, logits=mu), obs=data["y"])
