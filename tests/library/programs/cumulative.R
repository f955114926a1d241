library(brms)

formula <- bf(rating | thres(4) ~ x + dose + (x | g), family = cumulative("logit"))
priors <- c(
  set_prior("normal(0, 2)", class = "Intercept", coef = "1"),
  set_prior("normal(0, 2)", class = "Intercept", coef = "2"),
  set_prior("normal(0, 2)", class = "Intercept", coef = "3"),
  set_prior("normal(0, 2)", class = "Intercept", coef = "4"),
  set_prior("normal(0.5, 0.5)", class = "b", coef = "x"),
  set_prior("normal(0.5, 0.5)", class = "b", coef = "dose.L"),
  set_prior("normal(0.5, 0.5)", class = "b", coef = "dose.Q"),
  set_prior("normal(0.5, 0.5)", class = "b", coef = "dose.C"),
  set_prior("normal(0.5, 0.5)", class = "b", coef = "doseE4"),
  set_prior("exponential(2)", class = "sd", coef = "Intercept", group = "g"),
  set_prior("exponential(2)", class = "sd", coef = "x", group = "g"),
  set_prior("lkj(1)", class = "cor", group = "g")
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
  for (name in c("rating", "x", "dose", "g")) {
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
  data[["dose"]] <- as_planned(data, "dose", c("n", "l", "m", "h", "x"), ordered = TRUE)
  need(is.numeric(data[["rating"]]), "rating must hold numbers.")
  need(!is.factor(with(data, rating)) && all(with(data, rating) %in% 1:5), "rating must be a whole number from 1 to the number of categories.")
  brm(formula, data, prior = priors, ...)
}
