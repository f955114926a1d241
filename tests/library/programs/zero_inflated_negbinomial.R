library(brms)

formula <- bf(count ~ 0 + Intercept + x + (1 | g), shape ~ 1 + (1 | h), family = zero_inflated_negbinomial())
priors <- c(
  set_prior("normal(0.7, 0.2)", class = "b", coef = "Intercept"),
  set_prior("normal(0.7, 0.2)", class = "b", coef = "x"),
  set_prior("normal(0, 0.5)", class = "Intercept", dpar = "shape"),
  set_prior("normal(0, 0.5)", class = "sd", coef = "Intercept", group = "g"),
  set_prior("normal(0, 0.5)", class = "sd", coef = "Intercept", group = "h", dpar = "shape"),
  set_prior("beta(2, 6)", class = "zi")
)

need <- function(ok, ...) if (!isTRUE(all(ok))) stop(..., call. = FALSE)

# This stops if the data are coded otherwise than the priors assume. The dots go to brm.
fit_model <- function(data, ...) {
  for (name in c("count", "x", "g", "h")) {
    need(name %in% names(data), "The data have no column ", name)
    need(!is.na(data[[name]]), name, " has a missing value. Drop or fill that row.")
  }
  plain <- tolower(trimws(unique(data[["g"]])))
  need(nzchar(plain) & (is.factor(data[["g"]]) | !duplicated(plain)),
       "g has a blank label, or one in two spellings.")
  plain <- tolower(trimws(unique(data[["h"]])))
  need(nzchar(plain) & (is.factor(data[["h"]]) | !duplicated(plain)),
       "h has a blank label, or one in two spellings.")
  need(is.numeric(data[["x"]]), "x must hold numbers.")
  need(is.numeric(data[["count"]]), "count must hold numbers.")
  brm(formula, data, prior = priors, ...)
}
