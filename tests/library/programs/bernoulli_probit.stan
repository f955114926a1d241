// "ok ~ C(c, \"contr.sum\") + poly(x, 2) + (1 | g)", bernoulli
// Its data are in code.data, for code = cp.export(model, "stan"). Pass that to
// CmdStanPy, or save it with json.dump for any other interface.
data {
  int<lower=1> N;  // rows
  int<lower=0, upper=N> N_y;  // N, or 0 to draw from the prior
  array[N_y] int<lower=0> y;
  matrix[N, 5] X;  // columns: "Intercept", "Cccontr.sum1", "Cccontr.sum2", "polyx21", "polyx22"
  int<lower=1> J_g;  // number of groups
  array[N] int<lower=1, upper=J_g> group_g;  // each row's group
  matrix[N, 1] Z_g;  // columns: "Intercept"
}
transformed data {
  row_vector[5] means = rep_row_vector(0, 5);
  for (k in 2:5) means[k] = mean(X[:, k]);
  matrix[N, 5] Xc = X - rep_matrix(means, N);  // centred, as in brms
}
parameters {
  real Intercept;
  real b_Cccontr_sum1;
  real b_Cccontr_sum2;
  real b_polyx21;
  real b_polyx22;
  real<lower=0> sd_g__Intercept;
  matrix[1, J_g] z_g;  // one standardised column for each group
}
transformed parameters {
  matrix[J_g, 1] r_g = (diag_matrix([sd_g__Intercept]') * z_g)';  // row j: the effects of group j
  vector[N] mu = Xc * [Intercept, b_Cccontr_sum1, b_Cccontr_sum2, b_polyx21, b_polyx22]';  // the linear predictor
  mu += rows_dot_product(Z_g, r_g[group_g]);
}
model {
  Intercept ~ normal(1, 0.3);
  b_Cccontr_sum1 ~ normal(0, 0.3);
  b_Cccontr_sum2 ~ normal(0, 0.3);
  b_polyx21 ~ normal(0, 0.3);
  b_polyx22 ~ normal(0, 0.3);
  sd_g__Intercept ~ normal(0, 0.3);  // half-normal(0.3)
  to_vector(z_g) ~ std_normal();
  if (N_y > 0) y ~ bernoulli(Phi(mu));
}
generated quantities {
  real b_Intercept = Intercept - means * [Intercept, b_Cccontr_sum1, b_Cccontr_sum2, b_polyx21, b_polyx22]';  // at predictors of 0
  matrix[1, 1] Sigma_g = tcrossprod(diag_matrix([sd_g__Intercept]'));
  array[N] int y_sim = bernoulli_rng(Phi(mu));
}
