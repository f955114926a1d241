library(brms)

formula <- bf(count ~ 0 + Intercept + Trt + offset(log(Base/4)) + (1 | patient), family = negbinomial())
priors <- c(
  set_prior("normal(0, 0.3)", class = "b", coef = "Intercept"),
  set_prior("double_exponential(0, 0.2)", class = "b", coef = "Trt"),
  set_prior("normal(0.3, 0.3)", class = "sd", coef = "Intercept", group = "patient"),
  set_prior("gamma(4, 2)", class = "shape")
)

need <- function(ok, ...) if (!isTRUE(all(ok))) stop(..., call. = FALSE)
need_coding <- function(data, name, planned) {
  found <- sort(unique(data[[name]]))
  same <- abs(outer(found, planned, "-")) < 1e-6 * diff(range(planned))
  need(c(rowSums(same), colSums(same)) > 0, "The model codes ", name, " as ", toString(planned),
       ", but the data have ", toString(head(found, 30)),
       ". Recode it, or make the model again from these data.")
}

# This stops if the data are coded otherwise than the priors assume. The dots go to brm.
fit_model <- function(data, ...) {
  for (name in c("count", "Trt", "Base", "patient")) {
    need(name %in% names(data), "The data have no column ", name)
    need(!is.na(data[[name]]), name, " has a missing value. Drop or fill that row.")
  }
  plain <- tolower(trimws(unique(data[["patient"]])))
  need(nzchar(plain) & (is.factor(data[["patient"]]) | !duplicated(plain)),
       "patient has a blank label, or one in two spellings.")
  need(is.numeric(data[["Trt"]]), "Trt must hold numbers.")
  need_coding(data, "Trt", c(0, 1))
  need(is.numeric(data[["Base"]]), "Base must hold numbers.")
  need(is.numeric(data[["count"]]), "count must hold numbers.")
  brm(formula, data, prior = priors, ...)
}
