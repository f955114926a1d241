library(brms)

formula <- bf(r2 ~ Gender + btype + (btype | id) + (1 | item), family = bernoulli())
priors <- c(
  set_prior("student_t(3.0, 0.0, 2.5)", class = "Intercept"),
  set_prior("logistic(0.0, 0.5)", class = "b", coef = "GenderM"),
  set_prior("logistic(0.0, 0.5)", class = "b", coef = "btypescold"),
  set_prior("logistic(0.0, 0.5)", class = "b", coef = "btypeshout"),
  set_prior("normal(0, 1.0)", class = "sd", coef = "Intercept", group = "id"),
  set_prior("normal(0, 1.0)", class = "sd", coef = "btypescold", group = "id"),
  set_prior("normal(0, 1.0)", class = "sd", coef = "btypeshout", group = "id"),
  set_prior("lkj(2.0)", class = "cor", group = "id"),
  set_prior("weibull(2.0, 0.5)", class = "sd", coef = "Intercept", group = "item")
)

# data has the columns "r2", "btype", "Gender", "id", "item". The dots go to brm.
fit_model <- function(data, ...) {
  data[["r2"]] <- factor(as.character(data[["r2"]]), c("N", "Y"))
  data[["btype"]] <- factor(as.character(data[["btype"]]), c("curse", "scold", "shout"))
  data[["Gender"]] <- factor(as.character(data[["Gender"]]), c("F", "M"))
  brm(formula, data, prior = priors, ...)
}
