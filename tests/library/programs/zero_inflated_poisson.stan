// "bf(count ~ x + (1 | g), zi ~ a + (1 | g))", zero_inflated_poisson
// Its data are in code.data, for code = cp.export(model, "stan"). Pass that to
// CmdStanPy, or save it with json.dump for any other interface.
functions {
  real zero_inflated_lpmf(int y, real zi, real mu) {
    real counted = log1m(zi) + poisson_log_lpmf(y | mu);
    return y == 0 ? log_sum_exp(log(zi), counted) : counted;
  }
  int zero_inflated_rng(real zi, real mu) {
    return bernoulli_rng(zi) ? 0 : poisson_log_rng(mu);
  }
}
data {
  int<lower=1> N;  // rows
  int<lower=0, upper=N> N_y;  // N, or 0 to draw from the prior
  array[N_y] int<lower=0> y;
  matrix[N, 2] X;  // columns: "Intercept", "x"
  matrix[N, 2] X_zi;  // columns: "Intercept", "aHigh"
  int<lower=1> J_g;  // number of groups
  array[N] int<lower=1, upper=J_g> group_g;  // each row's group
  matrix[N, 1] Z_g;  // columns: "Intercept"
  int<lower=1> J_g2;  // number of groups
  array[N] int<lower=1, upper=J_g2> group_g2;  // each row's group
  matrix[N, 1] Z_g2;  // columns: "zi_Intercept"
}
transformed data {
  row_vector[2] means = rep_row_vector(0, 2);
  for (k in 2:2) means[k] = mean(X[:, k]);
  matrix[N, 2] Xc = X - rep_matrix(means, N);  // centred, as in brms
  row_vector[2] means_zi = rep_row_vector(0, 2);
  for (k in 2:2) means_zi[k] = mean(X_zi[:, k]);
  matrix[N, 2] Xc_zi = X_zi - rep_matrix(means_zi, N);  // centred, as in brms
}
parameters {
  real Intercept;
  real b_x;
  real Intercept_zi;
  real b_zi_aHigh;
  real<lower=0> sd_g__Intercept;
  matrix[1, J_g] z_g;  // one standardised column for each group
  real<lower=0> sd_g__zi_Intercept;
  matrix[1, J_g2] z_g2;  // one standardised column for each group
}
transformed parameters {
  matrix[J_g, 1] r_g = (diag_matrix([sd_g__Intercept]') * z_g)';  // row j: the effects of group j
  matrix[J_g2, 1] r_g2 = (diag_matrix([sd_g__zi_Intercept]') * z_g2)';  // row j: the effects of group j
  vector[N] mu = Xc * [Intercept, b_x]';  // the linear predictor
  mu += rows_dot_product(Z_g, r_g[group_g]);
  vector[N] zi = Xc_zi * [Intercept_zi, b_zi_aHigh]';  // the linear predictor
  zi += rows_dot_product(Z_g2, r_g2[group_g2]);
  zi = inv_logit(zi);
}
model {
  Intercept ~ normal(1.5, 0.3);
  b_x ~ normal(0, 0.3);
  Intercept_zi ~ logistic(0, 1);
  b_zi_aHigh ~ normal(2, 0.5);
  sd_g__Intercept ~ normal(0, 0.5);  // half-normal(0.5)
  to_vector(z_g) ~ std_normal();
  sd_g__zi_Intercept ~ normal(0, 1);  // half-normal(1)
  to_vector(z_g2) ~ std_normal();
  for (n in 1:N_y) y[n] ~ zero_inflated(zi[n], mu[n]);
}
generated quantities {
  real b_Intercept = Intercept - means * [Intercept, b_x]';  // at predictors of 0
  real b_zi_Intercept = Intercept_zi - means_zi * [Intercept_zi, b_zi_aHigh]';  // at predictors of 0
  matrix[1, 1] Sigma_g = tcrossprod(diag_matrix([sd_g__Intercept]'));
  matrix[1, 1] Sigma_g2 = tcrossprod(diag_matrix([sd_g__zi_Intercept]'));
  array[N] int y_sim;
  for (n in 1:N) y_sim[n] = zero_inflated_rng(zi[n], mu[n]);
}
