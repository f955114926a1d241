// "incidence | trials(size) ~ factor(period) + (1 | herd)", binomial
// Its data are in code.data, for code = cp.export(model, "stan"). Pass that to
// CmdStanPy, or save it with json.dump for any other interface.
data {
  int<lower=1> N;  // rows
  int<lower=0, upper=N> N_y;  // N, or 0 to draw from the prior
  array[N_y] int<lower=0> y;
  array[N] int<lower=0> trials;
  matrix[N, 4] X;  // columns: "Intercept", "factorperiod2", "factorperiod3", "factorperiod4"
  int<lower=1> J_herd;  // number of groups
  array[N] int<lower=1, upper=J_herd> group_herd;  // each row's group
  matrix[N, 1] Z_herd;  // columns: "Intercept"
}
transformed data {
  row_vector[4] means = rep_row_vector(0, 4);
  for (k in 2:4) means[k] = mean(X[:, k]);
  matrix[N, 4] Xc = X - rep_matrix(means, N);  // centred, as in brms
}
parameters {
  real Intercept;
  real b_factorperiod2;
  real b_factorperiod3;
  real b_factorperiod4;
  real<lower=0> sd_herd__Intercept;
  matrix[1, J_herd] z_herd;  // one standardised column for each group
}
transformed parameters {
  matrix[J_herd, 1] r_herd = (diag_matrix([sd_herd__Intercept]') * z_herd)';  // row j: the effects of group j
  vector[N] mu = Xc * [Intercept, b_factorperiod2, b_factorperiod3, b_factorperiod4]';  // the linear predictor
  mu += rows_dot_product(Z_herd, r_herd[group_herd]);
}
model {
  Intercept ~ student_t(3, 0, 2.5);  // Student t(3, 0, 2.5)
  b_factorperiod2 ~ student_t(5, 0, 1);  // Student t(5, 0, 1)
  b_factorperiod3 ~ student_t(5, 0, 1);  // Student t(5, 0, 1)
  b_factorperiod4 ~ student_t(5, 0, 1);  // Student t(5, 0, 1)
  sd_herd__Intercept ~ student_t(3, 0, 2.5);  // half-t(3, 2.5)
  to_vector(z_herd) ~ std_normal();
  if (N_y > 0) y ~ binomial(trials, inv_logit(mu));
}
generated quantities {
  real b_Intercept = Intercept - means * [Intercept, b_factorperiod2, b_factorperiod3, b_factorperiod4]';  // at predictors of 0
  matrix[1, 1] Sigma_herd = tcrossprod(diag_matrix([sd_herd__Intercept]'));
  array[N] int y_sim = binomial_rng(trials, inv_logit(mu));
}
