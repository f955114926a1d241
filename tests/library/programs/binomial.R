library(brms)

formula <- bf(incidence | trials(size) ~ factor(period) + (1 | herd), family = binomial())
priors <- c(
  set_prior("student_t(3.0, 0.0, 2.5)", class = "Intercept"),
  set_prior("student_t(5.0, 0.0, 1.0)", class = "b", coef = "factorperiod2"),
  set_prior("student_t(5.0, 0.0, 1.0)", class = "b", coef = "factorperiod3"),
  set_prior("student_t(5.0, 0.0, 1.0)", class = "b", coef = "factorperiod4"),
  set_prior("student_t(3.0, 0, 2.5)", class = "sd", coef = "Intercept", group = "herd")
)

# data has the columns "incidence", "period", "herd", "size". The dots go to brm.
fit_model <- function(data, ...) {
  brm(formula, data, prior = priors, ...)
}
