library(brms)

formula <- bf(stars | thres(3) ~ a + (1 | p | g), disc ~ 0 + x + (1 | p | g), center = FALSE, family = cumulative("probit"))
priors <- c(
  set_prior("normal(-1, 0.1)", class = "Intercept", coef = "1"),
  set_prior("normal(0, 0.1)", class = "Intercept", coef = "2"),
  set_prior("normal(1, 0.1)", class = "Intercept", coef = "3"),
  set_prior("normal(1, 0.3)", class = "b", coef = "aHigh"),
  set_prior("constant(0.4)", class = "b", coef = "x", dpar = "disc"),
  set_prior("normal(0, 1)", class = "sd", coef = "Intercept", group = "g"),
  set_prior("normal(0, 0.2)", class = "sd", coef = "Intercept", group = "g", dpar = "disc"),
  set_prior("lkj(2)", class = "cor", group = "g")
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
  planned <- !any(tolower(c("stars")) %in% tolower(trimws(names(data))))
  if (planned) message("The data have no outcomes, so this samples from the prior.")
  if (planned) data[c("stars")] <- 1  # brms wants outcomes, and ignores these.
  for (name in c("stars", "a", "x", "g")) {
    need(name %in% names(data), "The data have no column ", name)
    need(!is.na(data[[name]]), name, " has a missing value. Drop or fill that row.")
  }
  need(getOption("contrasts") == c("contr.treatment", "contr.poly"),
       "The priors assume R's usual coding of factors. ",
       "First run options(contrasts = c('contr.treatment', 'contr.poly')).")
  plain <- tolower(trimws(unique(data[["g"]])))
  need(nzchar(plain) & (is.factor(data[["g"]]) | !duplicated(plain)),
       "g has a blank label, or one in two spellings.")
  data[["a"]] <- as_planned(data, "a", c("b low", "High"))
  need(is.numeric(data[["x"]]), "x must hold numbers.")
  need(!is.factor(with(data, stars)) && all(with(data, stars) %in% 1:4), "stars must be a whole number from 1 to the number of categories.")
  brm(formula, data, prior = priors,
      sample_prior = if (planned) "only" else "no", ...)
}
