// "bf(count ~ x + (1 | g), shape ~ 1 + (1 | h), center = FALSE)", zero_inflated_negbinomial
// Its data are in code.data, for code = cp.export(model, "stan"). Pass that to
// CmdStanPy, or save it with json.dump for any other interface.
functions {
  real zero_inflated_lpmf(int y, real zi, real mu, real shape) {
    real counted = log1m(zi) + neg_binomial_2_log_lpmf(y | mu, shape);
    return y == 0 ? log_sum_exp(log(zi), counted) : counted;
  }
  int zero_inflated_rng(real zi, real mu, real shape) {
    return bernoulli_rng(zi) ? 0 : neg_binomial_2_log_rng(mu, shape);
  }
}
data {
  int<lower=1> N;  // rows
  int<lower=0, upper=N> N_y;  // N, or 0 to draw from the prior
  array[N_y] int<lower=0> y;
  matrix[N, 2] X;  // columns: "Intercept", "x"
  matrix[N, 1] X_shape;  // columns: "Intercept"
  int<lower=1> J_g;  // number of groups
  array[N] int<lower=1, upper=J_g> group_g;  // each row's group
  matrix[N, 1] Z_g;  // columns: "Intercept"
  int<lower=1> J_h;  // number of groups
  array[N] int<lower=1, upper=J_h> group_h;  // each row's group
  matrix[N, 1] Z_h;  // columns: "shape_Intercept"
}
parameters {
  real b_Intercept;
  real b_x;
  real Intercept_shape;
  real<lower=0> sd_g__Intercept;
  matrix[1, J_g] z_g;  // one standardised column for each group
  real<lower=0> sd_h__shape_Intercept;
  matrix[1, J_h] z_h;  // one standardised column for each group
  real<lower=0, upper=1> zi;
}
transformed parameters {
  matrix[J_g, 1] r_g = (diag_matrix([sd_g__Intercept]') * z_g)';  // row j: the effects of group j
  matrix[J_h, 1] r_h = (diag_matrix([sd_h__shape_Intercept]') * z_h)';  // row j: the effects of group j
  vector[N] mu = X * [b_Intercept, b_x]';  // the linear predictor
  mu += rows_dot_product(Z_g, r_g[group_g]);
  vector[N] shape = X_shape * [Intercept_shape]';  // the linear predictor
  shape += rows_dot_product(Z_h, r_h[group_h]);
  shape = exp(shape);
}
model {
  b_Intercept ~ normal(0.7, 0.2);
  b_x ~ normal(0.7, 0.2);
  Intercept_shape ~ normal(0, 0.5);
  sd_g__Intercept ~ normal(0, 0.5);  // half-normal(0.5)
  to_vector(z_g) ~ std_normal();
  sd_h__shape_Intercept ~ normal(0, 0.5);  // half-normal(0.5)
  to_vector(z_h) ~ std_normal();
  zi ~ beta(2, 6);
  for (n in 1:N_y) y[n] ~ zero_inflated(zi, mu[n], shape[n]);
}
generated quantities {
  real b_shape_Intercept = Intercept_shape;  // at predictors of 0
  matrix[1, 1] Sigma_g = tcrossprod(diag_matrix([sd_g__Intercept]'));
  matrix[1, 1] Sigma_h = tcrossprod(diag_matrix([sd_h__shape_Intercept]'));
  array[N] int y_sim;
  for (n in 1:N) y_sim[n] = zero_inflated_rng(zi, mu[n], shape[n]);
}
