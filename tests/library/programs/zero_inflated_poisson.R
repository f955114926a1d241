library(brms)

formula <- bf(count ~ x + (1 | g), zi ~ a + (1 | g), family = zero_inflated_poisson())
priors <- c(
  set_prior("normal(1.5, 0.3)", class = "Intercept"),
  set_prior("normal(0, 0.3)", class = "b", coef = "x"),
  set_prior("logistic(0, 1)", class = "Intercept", dpar = "zi"),
  set_prior("normal(2, 0.5)", class = "b", coef = "aHigh", dpar = "zi"),
  set_prior("normal(0, 0.5)", class = "sd", coef = "Intercept", group = "g"),
  set_prior("normal(0, 1)", class = "sd", coef = "Intercept", group = "g", dpar = "zi")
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
  for (name in c("count", "x", "a", "g")) {
    need(name %in% names(data), "The data have no column ", name)
    need(!is.na(data[[name]]), name, " has a missing value. Drop or fill that row.")
  }
  need(getOption("contrasts") == c("contr.treatment", "contr.poly"),
       "The priors assume R's usual coding of factors. ",
       "First run options(contrasts = c('contr.treatment', 'contr.poly')).")
  plain <- tolower(trimws(unique(data[["g"]])))
  need(nzchar(plain) & (is.factor(data[["g"]]) | !duplicated(plain)),
       "g has a blank label, or one in two spellings.")
  need(is.numeric(data[["x"]]), "x must hold numbers.")
  data[["a"]] <- as_planned(data, "a", c("b low", "High"))
  need(is.numeric(data[["count"]]), "count must hold numbers.")
  brm(formula, data, prior = priors, ...)
}
