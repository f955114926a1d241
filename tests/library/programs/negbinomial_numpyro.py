# "count ~ 0 + Intercept + Trt + offset(log(Base / 4)) + (1 | patient)", negbinomial
import jax.numpy as jnp
import numpy as np
import numpyro
import numpyro.distributions as dist
import pandas as pd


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
    tau = numpyro.deterministic(prefix + "tau", jnp.stack([
        numpyro.sample(prefix + "tau_0", dist.TruncatedDistribution(dist.Normal(0.3, 0.3), low=0.0)),
    ]))
    L = jnp.eye(1)  # no correlations
    u = numpyro.sample(prefix + "u", dist.Normal(0, 1).expand([J, 1]).to_event(2))
    return numpyro.deterministic(prefix + "b", u @ (tau[:, None] * L).T)  # non-centred


def model(data):
    """Use it as MCMC(NUTS(model), ...).run(key, prepare(df))."""
    beta = numpyro.deterministic("beta", jnp.stack([
        numpyro.sample('beta_Intercept', dist.Normal(0.0, 0.3)),
        numpyro.sample('beta_Trt', dist.Laplace(0.0, 0.2)),
    ]))
    mu = data["offset"] + data["X"] @ beta
    b = patient_effects(data["J_patient"])
    mu = mu + (b[data["group_patient"]] * data["Z_patient"]).sum(axis=1)
    mu = numpyro.deterministic("mu", mu)  # the linear predictor
    shape = numpyro.sample("shape", dist.Gamma(4.0, rate=2.0))
    with numpyro.plate("rows", len(mu)):
        numpyro.sample("y", dist.NegativeBinomial2(jnp.exp(mu), shape), obs=data["y"])
