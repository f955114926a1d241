library(brms)

formula <- bf(reaction ~ 0 + Intercept + days + (1 + days | subject), family = gaussian())
priors <- c(
  set_prior("normal(250.0, 20.0)", class = "b", coef = "Intercept"),
  set_prior("constant(10.0)", class = "b", coef = "days"),
  set_prior("lognormal(3.54503841789, 0.333954423259)", class = "sd", coef = "Intercept", group = "subject"),
  set_prior("student_t(5.0, 0, 9.0)", class = "sd", coef = "days", group = "subject"),
  set_prior("lkj_beliefs1_subject(1)", class = "cor", group = "subject"),
  set_prior("constant(25.0)", class = "sigma")
)
# Flat over the valid matrices, times a density for each belief.
stanvars <- stanvar(block = "functions", scode = "
  real lkj_beliefs1_subject_lpdf(matrix L, real eta) {
    return lkj_corr_cholesky_lpdf(L | eta)
      + beta_lpdf((dot_product(L[1], L[2]) + 1) / 2 | 2.55933078436, 15.6005098617);
  }
")

# data has the columns "reaction", "days", "subject". The dots go to brm.
fit_model <- function(data, ...) {
  brm(formula, data, prior = priors, stanvars = stanvars, ...)
}
