library(brms)

formula <- bf(y ~ 0 + Intercept + c + flag + (1 | g) + (0 + I(x^2) + a || g) + (1 | g:a), family = lognormal())
priors <- c(
  set_prior("constant(6.0)", class = "b", coef = "Intercept"),
  set_prior("normal(1.0, 0.1)", class = "b", coef = "cW_3"),
  set_prior("student_t(4.0, -1.0, 0.1)", class = "b", coef = "cwM2"),
  set_prior("constant(0.5)", class = "b", coef = "flagTRUE"),
  set_prior("normal(0, 0.3)", class = "sd", coef = "Intercept", group = "g"),
  set_prior("exponential(20.0)", class = "sd", coef = "IxE2", group = "g"),
  set_prior("exponential(20.0)", class = "sd", coef = "ablow", group = "g"),
  set_prior("exponential(20.0)", class = "sd", coef = "aHigh", group = "g"),
  set_prior("constant(0.2)", class = "sd", coef = "Intercept", group = "g:a"),
  set_prior("lognormal(-1.75327894866, 0.333954423259)", class = "sigma")
)

# data has the columns "y", "x", "a", "c", "flag", "g". The dots go to brm.
fit_model <- function(data, ...) {
  data[["a"]] <- factor(as.character(data[["a"]]), c("b low", "High"))
  data[["c"]] <- factor(as.character(data[["c"]]), c("w1", "W_3", "w-2"))
  data[["flag"]] <- factor(as.character(as.logical(data[["flag"]])), c("FALSE", "TRUE"))
  planned <- !all(c("y") %in% names(data))
  if (planned) message("The data have no outcomes, so this samples from the prior.")
  if (planned) data[c("y")] <- 1  # brms wants outcomes, and ignores these.
  brm(formula, data, prior = priors,
      sample_prior = if (planned) "only" else "no", ...)
}
