library(brms)

formula <- bf(reaction ~ 0 + Intercept + days + (1 + days | subject), sigma = 25, family = gaussian())
priors <- c(
  set_prior("normal(250, 20)", class = "b", coef = "Intercept"),
  set_prior("constant(10)", class = "b", coef = "days"),
  set_prior("lognormal(3.545038, 0.333954)", class = "sd", coef = "Intercept", group = "subject"),
  set_prior("student_t(5, 0, 9)", class = "sd", coef = "days", group = "subject"),
  set_prior("lkj_beliefs1_subject(1)", class = "cor", group = "subject")
)
# Flat over the valid matrices, times a density for each belief.
stanvars <- stanvar(block = "functions", scode = "
  real lkj_beliefs1_subject_lpdf(matrix L, real eta) {
    return lkj_corr_cholesky_lpdf(L | eta)
      + beta_lpdf((dot_product(L[1], L[2]) + 1) / 2 | 2.55933, 15.6005) - log(2);
  }
")

need <- function(ok, ...) if (!isTRUE(all(ok))) stop(..., call. = FALSE)

# This stops if the data are coded otherwise than the priors assume. The dots go to brm.
fit_model <- function(data, ...) {
  for (name in c("reaction", "days", "subject")) {
    need(name %in% names(data), "The data have no column ", name)
    need(!is.na(data[[name]]), name, " has a missing value. Drop or fill that row.")
  }
  plain <- tolower(trimws(unique(data[["subject"]])))
  need(nzchar(plain) & (is.factor(data[["subject"]]) | !duplicated(plain)),
       "subject has a blank label, or one in two spellings.")
  need(is.numeric(data[["days"]]), "days must hold numbers.")
  need(is.numeric(data[["reaction"]]), "reaction must hold numbers.")
  brm(formula, data, prior = priors, stanvars = stanvars, ...)
}
