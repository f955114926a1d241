"""Use each part of the library, with no Jupyter installed. .ci/wheel runs this script."""

import numpy as np
import pandas as pd

import covprior as cp

subject, day, y = cp.sleepstudy()
data = pd.DataFrame({"y": y, "day": day - 4.5, "subject": subject})
priors = "prior(normal(0, 20), class = b) + prior(normal(0, 50), class = sd)"
model = cp.Model.from_brms("y ~ day + (1 + day | subject)", data, prior=priors)

# Any draws will do, since only the imports are on trial.
centres = {"b_Intercept": 300, "b_day": 10, "sigma": 25, "cor_subject__Intercept__day": 0.5}
centres |= {"sd_subject__Intercept": 35, "sd_subject__day": 6}
rng = np.random.default_rng(0)
draws = {name: rng.normal(centre, centre / 20, 4000) for name, centre in centres.items()}

truth = {"group": "subject", "effects": ("Intercept", "day"), "tau": (35, 6), "rho": 0.5}
for report in (
    cp.audit(model, plausible=(100, 600)),
    cp.recovery(model, sigma=25, **truth),
    cp.posterior(model, draws=draws),
    cp.sensitivity(model, draws=draws),
):
    assert "day" in str(report) and "<img" in report._repr_html_()
assert "import pymc" in cp.export(model, "pymc")
