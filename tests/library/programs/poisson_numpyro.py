# "count ~ scale(Age) + log(Base) * factor(Trt) + (1 + visit | patient)", poisson
import jax.numpy as jnp
import numpy as np
import numpyro
import numpyro.distributions as dist
import pandas as pd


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


def patient_effects(J, prefix="patient_"):
    """Call inside your model. Returns b, with one row for each group."""
    # Random effects, in order: "Intercept", "visit"
    tau = numpyro.deterministic(prefix + "tau", jnp.stack([
        numpyro.sample(prefix + "tau_0", dist.HalfNormal(0.5)),
        numpyro.sample(prefix + "tau_1", dist.LogNormal(-3.0, 0.5)),
    ]))
    L = numpyro.sample(prefix + "L", dist.LKJCholesky(2, concentration=4.0))
    numpyro.deterministic(prefix + "R", L @ L.T)
    u = numpyro.sample(prefix + "u", dist.Normal(0, 1).expand([J, 2]).to_event(2))
    return numpyro.deterministic(prefix + "b", u @ (tau[:, None] * L).T)  # non-centred


def model(data):
    """Use it as MCMC(NUTS(model), ...).run(key, prepare(df))."""
    beta = numpyro.deterministic("beta", jnp.stack([
        numpyro.sample('beta_Intercept', dist.Normal(1.5, 0.5)),
        numpyro.sample('beta_scaleAge', dist.Normal(0.0, 0.3)),
        numpyro.sample('beta_logBase', dist.Normal(0.0, 0.3)),
        numpyro.sample('beta_factorTrt1', dist.Normal(0.0, 0.3)),
        numpyro.sample('beta_logBase:factorTrt1', dist.Normal(0.0, 0.3)),
    ]))
    mu = data["offset"] + data["X"] @ beta
    b = patient_effects(data["J_patient"])
    mu = mu + (b[data["group_patient"]] * data["Z_patient"]).sum(axis=1)
    mu = numpyro.deterministic("mu", mu)  # the linear predictor
    with numpyro.plate("rows", len(mu)):
        numpyro.sample("y", dist.Poisson(jnp.exp(mu)), obs=data["y"])
