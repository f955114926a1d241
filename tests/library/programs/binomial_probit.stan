// "hits | trials(h + 2) ~ x + (1 | g)", binomial
// Its data are in code.data, for code = cp.export(model, "stan"). Pass that to
// CmdStanPy, or save it with json.dump for any other interface.
data {
  int<lower=1> N;  // rows
  int<lower=0, upper=N> N_y;  // N, or 0 to draw from the prior
  array[N_y] int<lower=0> y;
  array[N] int<lower=0> trials;
  matrix[N, 2] X;  // columns: "Intercept", "x"
  int<lower=1> J_g;  // number of groups
  array[N] int<lower=1, upper=J_g> group_g;  // each row's group
  matrix[N, 1] Z_g;  // columns: "Intercept"
}
transformed data {
  real b_x = -0.2;
}
parameters {
  real b_Intercept;
  real<lower=0> sd_g__Intercept;
  matrix[1, J_g] z_g;  // one standardised column for each group
}
transformed parameters {
  matrix[J_g, 1] r_g = (diag_matrix([sd_g__Intercept]') * z_g)';  // row j: the effects of group j
  vector[N] mu = X * [b_Intercept, b_x]';  // the linear predictor
  mu += rows_dot_product(Z_g, r_g[group_g]);
}
model {
  b_Intercept ~ normal(1.5, 0.2);
  sd_g__Intercept ~ normal(0, 0.3);  // half-normal(0.3)
  to_vector(z_g) ~ std_normal();
  if (N_y > 0) y ~ binomial(trials, Phi(mu));
}
generated quantities {
  matrix[1, 1] Sigma_g = tcrossprod(diag_matrix([sd_g__Intercept]'));
  array[N] int y_sim = binomial_rng(trials, Phi(mu));
}
