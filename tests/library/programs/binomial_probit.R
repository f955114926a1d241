library(brms)

formula <- bf(hits | trials(h + 2) ~ 0 + Intercept + x + (1 | g), family = binomial("probit"))
priors <- c(
  set_prior("normal(1.5, 0.2)", class = "b", coef = "Intercept"),
  set_prior("constant(-0.2)", class = "b", coef = "x"),
  set_prior("normal(0, 0.3)", class = "sd", coef = "Intercept", group = "g")
)

need <- function(ok, ...) if (!isTRUE(all(ok))) stop(..., call. = FALSE)

# This stops if the data are coded otherwise than the priors assume. The dots go to brm.
fit_model <- function(data, ...) {
  planned <- !any(tolower(c("hits")) %in% tolower(trimws(names(data))))
  if (planned) message("The data have no outcomes, so this samples from the prior.")
  if (planned) data[c("hits")] <- 0  # brms wants outcomes, and ignores these.
  for (name in c("hits", "x", "h", "g")) {
    need(name %in% names(data), "The data have no column ", name)
    need(!is.na(data[[name]]), name, " has a missing value. Drop or fill that row.")
  }
  plain <- tolower(trimws(unique(data[["g"]])))
  need(nzchar(plain) & (is.factor(data[["g"]]) | !duplicated(plain)),
       "g has a blank label, or one in two spellings.")
  need(is.numeric(data[["x"]]), "x must hold numbers.")
  need(is.numeric(data[["h"]]), "h must hold numbers.")
  brm(formula, data, prior = priors,
      sample_prior = if (planned) "only" else "no", ...)
}
