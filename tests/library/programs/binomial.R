library(brms)

formula <- bf(incidence | trials(size) ~ factor(period) + (1 | herd), family = binomial("logit"))
priors <- c(
  set_prior("student_t(3, 0, 2.5)", class = "Intercept"),
  set_prior("student_t(5, 0, 1)", class = "b", coef = "factorperiod2"),
  set_prior("student_t(5, 0, 1)", class = "b", coef = "factorperiod3"),
  set_prior("student_t(5, 0, 1)", class = "b", coef = "factorperiod4"),
  set_prior("student_t(3, 0, 2.5)", class = "sd", coef = "Intercept", group = "herd")
)

need <- function(ok, ...) if (!isTRUE(all(ok))) stop(..., call. = FALSE)

# This stops if the data are coded otherwise than the priors assume. The dots go to brm.
fit_model <- function(data, ...) {
  for (name in c("incidence", "period", "size", "herd")) {
    need(name %in% names(data), "The data have no column ", name)
    need(!is.na(data[[name]]), name, " has a missing value. Drop or fill that row.")
  }
  need(getOption("contrasts") == c("contr.treatment", "contr.poly"),
       "The priors assume R's usual coding of factors. ",
       "First run options(contrasts = c('contr.treatment', 'contr.poly')).")
  plain <- tolower(trimws(unique(data[["herd"]])))
  need(nzchar(plain) & (is.factor(data[["herd"]]) | !duplicated(plain)),
       "herd has a blank label, or one in two spellings.")
  need(is.numeric(data[["period"]]), "period must hold numbers.")
  need(setequal(signif(data[["period"]], 12), signif(c(1, 2, 3, 4), 12)), "The model has the levels 1, 2, 3, 4 for period, and the data do not.")
  need(is.numeric(data[["size"]]), "size must hold numbers.")
  need(is.numeric(data[["incidence"]]), "incidence must hold numbers.")
  brm(formula, data, prior = priors, ...)
}
