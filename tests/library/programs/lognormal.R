library(brms)

formula <- bf(y ~ 0 + Intercept + c + flag + (1 | g) + (0 + I(x^2) + a || g) + (1 | g:a), family = lognormal())
priors <- c(
  set_prior("constant(6)", class = "b", coef = "Intercept"),
  set_prior("normal(1, 0.1)", class = "b", coef = "cW_3"),
  set_prior("student_t(4, -1, 0.1)", class = "b", coef = "cwM2"),
  set_prior("constant(0.5)", class = "b", coef = "flagTRUE"),
  set_prior("normal(0, 0.3)", class = "sd", coef = "Intercept", group = "g"),
  set_prior("exponential(20)", class = "sd", coef = "IxE2", group = "g"),
  set_prior("exponential(20)", class = "sd", coef = "ablow", group = "g"),
  set_prior("exponential(20)", class = "sd", coef = "aHigh", group = "g"),
  set_prior("constant(0.2)", class = "sd", coef = "Intercept", group = "g:a"),
  set_prior("lognormal(-1.75328, 0.333954)", class = "sigma")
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
  planned <- !any(tolower(c("y")) %in% tolower(trimws(names(data))))
  if (planned) message("The data have no outcomes, so this samples from the prior.")
  if (planned) data[c("y")] <- 1  # brms wants outcomes, and ignores these.
  for (name in c("y", "c", "flag", "x", "a", "g")) {
    need(name %in% names(data), "The data have no column ", name)
    need(!is.na(data[[name]]), name, " has a missing value. Drop or fill that row.")
  }
  need(getOption("contrasts") == c("contr.treatment", "contr.poly"),
       "The priors assume R's usual coding of factors. ",
       "First run options(contrasts = c('contr.treatment', 'contr.poly')).")
  plain <- tolower(trimws(unique(data[["g"]])))
  need(nzchar(plain) & (is.factor(data[["g"]]) | !duplicated(plain)),
       "g has a blank label, or one in two spellings.")
  plain <- tolower(trimws(unique(data[["a"]])))
  need(nzchar(plain) & (is.factor(data[["a"]]) | !duplicated(plain)),
       "a has a blank label, or one in two spellings.")
  data[["c"]] <- as_planned(data, "c", c("w1", "W_3", "w-2"))
  data[["flag"]] <- as.logical(as.character(data[["flag"]]))
  need(!is.na(data[["flag"]]), "flag must hold TRUE and FALSE.")
  need(setequal(signif(data[["flag"]], 12), signif(c(FALSE, TRUE), 12)), "The model has the levels FALSE, TRUE for flag, and the data do not.")
  need(is.numeric(data[["x"]]), "x must hold numbers.")
  data[["a"]] <- as_planned(data, "a", c("b low", "High"))
  brm(formula, data, prior = priors,
      sample_prior = if (planned) "only" else "no", ...)
}
