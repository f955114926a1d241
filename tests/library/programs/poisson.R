library(brms)

formula <- bf(count ~ scale(Age) + log(Base) * factor(Trt) + (1 + visit | patient), family = poisson())
priors <- c(
  set_prior("normal(1.5, 0.5)", class = "Intercept"),
  set_prior("normal(0.0, 0.3)", class = "b", coef = "scaleAge"),
  set_prior("normal(0.0, 0.3)", class = "b", coef = "logBase"),
  set_prior("normal(0.0, 0.3)", class = "b", coef = "factorTrt1"),
  set_prior("normal(0.0, 0.3)", class = "b", coef = "logBase:factorTrt1"),
  set_prior("normal(0, 0.5)", class = "sd", coef = "Intercept", group = "patient"),
  set_prior("lognormal(-3.0, 0.5)", class = "sd", coef = "visit", group = "patient"),
  set_prior("lkj(4.0)", class = "cor", group = "patient")
)

# data has the columns "count", "visit", "Age", "Base", "Trt", "patient". The dots go to brm.
fit_model <- function(data, ...) {
  brm(formula, data, prior = priors, ...)
}
