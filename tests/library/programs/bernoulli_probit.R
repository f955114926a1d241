library(brms)

formula <- bf(ok ~ C(c, "contr.sum") + poly(x, 2) + (1 | g), family = bernoulli("probit"))
priors <- c(
  set_prior("normal(1, 0.3)", class = "Intercept"),
  set_prior("normal(0, 0.3)", class = "b", coef = "Cccontr.sum1"),
  set_prior("normal(0, 0.3)", class = "b", coef = "Cccontr.sum2"),
  set_prior("normal(0, 0.3)", class = "b", coef = "polyx21"),
  set_prior("normal(0, 0.3)", class = "b", coef = "polyx22"),
  set_prior("normal(0, 0.3)", class = "sd", coef = "Intercept", group = "g")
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
  for (name in c("ok", "c", "x", "g")) {
    need(name %in% names(data), "The data have no column ", name)
    need(!is.na(data[[name]]), name, " has a missing value. Drop or fill that row.")
  }
  need(getOption("contrasts") == c("contr.treatment", "contr.poly"),
       "The priors assume R's usual coding of factors. ",
       "First run options(contrasts = c('contr.treatment', 'contr.poly')).")
  plain <- tolower(trimws(unique(data[["g"]])))
  need(nzchar(plain) & (is.factor(data[["g"]]) | !duplicated(plain)),
       "g has a blank label, or one in two spellings.")
  data[["c"]] <- as_planned(data, "c", c("W_3", "w-2", "w1"))
  need(is.numeric(data[["x"]]), "x must hold numbers.")
  need(is.numeric(data[["ok"]]), "ok must hold numbers.")
  need(!is.factor(with(data, ok)) && all(with(data, ok) %in% 0:1), "ok must be 0 or 1.")
  brm(formula, data, prior = priors, ...)
}
