"""Priors for the scales and correlations of random effects, and checks of what they imply.

Plots are in `covprior.plots`, which is imported separately because it needs Matplotlib.
"""

from .auditing.estimates import Share
from .auditing.posterior import ModelPosterior, posterior
from .auditing.recovery import recovery
from .auditing.recovery_report import Recoveries, Recovery
from .auditing.report import Audit, audit
from .auditing.reweighted import ModelSensitivity
from .auditing.sensitivity import Sensitivity, sensitivity
from .exporting import export
from .inference.fit import Answer
from .inference.likelihood import MixedModel
from .inference.posterior import Posterior
from .inference.smc import SamplingError
from .matrices.covariance import covariance, decompose, recentre
from .matrices.validity import CorrelationCheck, check_correlation, correlation_bounds
from .models.datasets import sleepstudy
from .models.predictive import Predictive, prior_predictive
from .models.terms import Term
from .priors.alternatives import Decov, HuangWand, InverseWishart
from .priors.beliefs import correlation_between, scale_between
from .priors.draws import Draws
from .priors.joint import JointPrior
from .priors.lkj import LKJ
from .priors.pairwise import PairwisePrior
from .priors.scales import discrete, exponential, half_cauchy, half_normal, half_t
from .priors.uncorrelated import Uncorrelated
from .reading.model import Model
from .support.arguments import Array
from .support.table import Table

__all__ = [
    "Answer",
    "Array",
    "Audit",
    "CorrelationCheck",
    "Decov",
    "Draws",
    "HuangWand",
    "InverseWishart",
    "JointPrior",
    "LKJ",
    "MixedModel",
    "Model",
    "ModelPosterior",
    "ModelSensitivity",
    "PairwisePrior",
    "Posterior",
    "Predictive",
    "Recoveries",
    "Recovery",
    "SamplingError",
    "Sensitivity",
    "Share",
    "Table",
    "Term",
    "Uncorrelated",
    "audit",
    "check_correlation",
    "correlation_between",
    "correlation_bounds",
    "covariance",
    "decompose",
    "discrete",
    "exponential",
    "export",
    "half_cauchy",
    "half_normal",
    "half_t",
    "posterior",
    "prior_predictive",
    "recentre",
    "recovery",
    "scale_between",
    "sensitivity",
    "sleepstudy",
]
