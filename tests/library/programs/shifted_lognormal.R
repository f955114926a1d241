library(brms)

formula <- bf(rt ~ a + (a | p | g), sigma ~ x + (1 | p | g) + (1 | h), family = shifted_lognormal())
priors <- c(
  set_prior("normal(-1, 0.3)", class = "Intercept"),
  set_prior("normal(0, 0.2)", class = "b", coef = "aHigh"),
  set_prior("normal(-1, 0.2)", class = "Intercept", dpar = "sigma"),
  set_prior("normal(0.5, 0.1)", class = "b", coef = "x", dpar = "sigma"),
  set_prior("normal(0, 0.3)", class = "sd", coef = "Intercept", group = "g"),
  set_prior("normal(0, 0.3)", class = "sd", coef = "aHigh", group = "g"),
  set_prior("normal(0, 0.4)", class = "sd", coef = "Intercept", group = "g", dpar = "sigma"),
  set_prior("lkj(1)", class = "cor", group = "g"),
  set_prior("normal(0, 0.4)", class = "sd", coef = "Intercept", group = "h", dpar = "sigma"),
  set_prior("normal(0.3, 0.2)", class = "ndt", lb = "0", ub = "0.392")
)

need <- function(ok, ...) if (!isTRUE(all(ok))) stop(..., call. = FALSE)
as_planned <- function(data, name, levels, every = TRUE, ordered = FALSE) {
  text <- as.character(data[[name]])
  need(c(text %in% levels, !every | levels %in% text), "The model has the levels ",
       toString(levels), " for ", name, ", but the data have ", toString(head(unique(text), 30)))
  factor(text, levels, ordered = ordered)
}

# This stops if the data are coded otherwise than the priors assume. The dots go to brm.
fit_model <- function(data, ...) {
  for (name in c("rt", "a", "x", "g", "h")) {
    need(name %in% names(data), "The data have no column ", name)
    need(!is.na(data[[name]]), name, " has a missing value. Drop or fill that row.")
  }
  need(getOption("contrasts") == c("contr.treatment", "contr.poly"),
       "The priors assume R's usual coding of factors. ",
       "First run options(contrasts = c('contr.treatment', 'contr.poly')).")
  plain <- tolower(trimws(unique(data[["g"]])))
  need(nzchar(plain) & (is.factor(data[["g"]]) | !duplicated(plain)),
       "g has a blank label, or one in two spellings.")
  plain <- tolower(trimws(unique(data[["h"]])))
  need(nzchar(plain) & (is.factor(data[["h"]]) | !duplicated(plain)),
       "h has a blank label, or one in two spellings.")
  data[["a"]] <- as_planned(data, "a", c("b low", "High"))
  need(is.numeric(data[["x"]]), "x must hold numbers.")
  need(is.numeric(data[["rt"]]), "rt must hold numbers.")
  brm(formula, data, prior = priors, ...)
}
