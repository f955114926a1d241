library(brms)

formula <- bf(count ~ scale(Age) + log(Base) * factor(Trt) + (1 + visit | patient), family = poisson())
priors <- c(
  set_prior("normal(1.5, 0.5)", class = "Intercept"),
  set_prior("normal(0, 0.3)", class = "b", coef = "scaleAge"),
  set_prior("normal(0, 0.3)", class = "b", coef = "logBase"),
  set_prior("normal(0, 0.3)", class = "b", coef = "factorTrt1"),
  set_prior("normal(0, 0.3)", class = "b", coef = "logBase:factorTrt1"),
  set_prior("normal(0, 0.5)", class = "sd", coef = "Intercept", group = "patient"),
  set_prior("lognormal(-3, 0.5)", class = "sd", coef = "visit", group = "patient"),
  set_prior("lkj(4)", class = "cor", group = "patient")
)

need <- function(ok, ...) if (!isTRUE(all(ok))) stop(..., call. = FALSE)

# This stops if the data are coded otherwise than the priors assume. The dots go to brm.
fit_model <- function(data, ...) {
  for (name in c("count", "Age", "Base", "Trt", "visit", "patient")) {
    need(name %in% names(data), "The data have no column ", name)
    need(!is.na(data[[name]]), name, " has a missing value. Drop or fill that row.")
  }
  need(getOption("contrasts") == c("contr.treatment", "contr.poly"),
       "The priors assume R's usual coding of factors. ",
       "First run options(contrasts = c('contr.treatment', 'contr.poly')).")
  plain <- tolower(trimws(unique(data[["patient"]])))
  need(nzchar(plain) & (is.factor(data[["patient"]]) | !duplicated(plain)),
       "patient has a blank label, or one in two spellings.")
  need(is.numeric(data[["Age"]]), "Age must hold numbers.")
  need(is.numeric(data[["Base"]]), "Base must hold numbers.")
  need(is.numeric(data[["Trt"]]), "Trt must hold numbers.")
  need(setequal(signif(data[["Trt"]], 12), signif(c(0, 1), 12)), "The model has the levels 0, 1 for Trt, and the data do not.")
  need(is.numeric(data[["visit"]]), "visit must hold numbers.")
  need(is.numeric(data[["count"]]), "count must hold numbers.")
  brm(formula, data, prior = priors, ...)
}
