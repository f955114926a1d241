library(brms)

formula <- bf(r2 ~ Gender + btype + (btype | id) + (1 | item), family = bernoulli("logit"))
priors <- c(
  set_prior("student_t(3, 0, 2.5)", class = "Intercept"),
  set_prior("logistic(0, 0.5)", class = "b", coef = "GenderM"),
  set_prior("logistic(0, 0.5)", class = "b", coef = "btypescold"),
  set_prior("logistic(0, 0.5)", class = "b", coef = "btypeshout"),
  set_prior("normal(0, 1)", class = "sd", coef = "Intercept", group = "id"),
  set_prior("normal(0, 1)", class = "sd", coef = "btypescold", group = "id"),
  set_prior("normal(0, 1)", class = "sd", coef = "btypeshout", group = "id"),
  set_prior("lkj(2)", class = "cor", group = "id"),
  set_prior("weibull(2, 0.5)", class = "sd", coef = "Intercept", group = "item")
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
  for (name in c("r2", "Gender", "btype", "id", "item")) {
    need(name %in% names(data), "The data have no column ", name)
    need(!is.na(data[[name]]), name, " has a missing value. Drop or fill that row.")
  }
  need(getOption("contrasts") == c("contr.treatment", "contr.poly"),
       "The priors assume R's usual coding of factors. ",
       "First run options(contrasts = c('contr.treatment', 'contr.poly')).")
  plain <- tolower(trimws(unique(data[["id"]])))
  need(nzchar(plain) & (is.factor(data[["id"]]) | !duplicated(plain)),
       "id has a blank label, or one in two spellings.")
  plain <- tolower(trimws(unique(data[["item"]])))
  need(nzchar(plain) & (is.factor(data[["item"]]) | !duplicated(plain)),
       "item has a blank label, or one in two spellings.")
  data[["Gender"]] <- as_planned(data, "Gender", c("F", "M"))
  data[["btype"]] <- as_planned(data, "btype", c("curse", "scold", "shout"))
  data[["r2"]] <- as.integer(as_planned(data, "r2", c("N", "Y"), every = FALSE)) - 1L
  brm(formula, data, prior = priors, ...)
}
