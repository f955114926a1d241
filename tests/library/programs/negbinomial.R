library(brms)

formula <- bf(count ~ 0 + Intercept + Trt + offset(log(Base / 4)) + (1 | patient), family = negbinomial())
priors <- c(
  set_prior("normal(0.0, 0.3)", class = "b", coef = "Intercept"),
  set_prior("double_exponential(0.0, 0.2)", class = "b", coef = "Trt"),
  set_prior("normal(0.3, 0.3)", class = "sd", coef = "Intercept", group = "patient"),
  set_prior("gamma(4.0, 2.0)", class = "shape")
)

# data has the columns "count", "Trt", "Base", "patient". The dots go to brm.
fit_model <- function(data, ...) {
  brm(formula, data, prior = priors, ...)
}
