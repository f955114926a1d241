// "bf(stars ~ a + (1 | p | g), disc ~ 0 + x + (1 | p | g))", cumulative
// Its data are in code.data, for code = cp.export(model, "stan"). Pass that to
// CmdStanPy, or save it with json.dump for any other interface.
functions {
  real rating_lpmf(int y, real mu, vector thresholds, real disc) {
    return ordered_probit_lpmf(y | disc * mu, disc * thresholds);
  }
  int rating_rng(real mu, vector thresholds, real disc) {
    return ordered_probit_rng(disc * mu, disc * thresholds);
  }
}
data {
  int<lower=1> N;  // rows
  int<lower=0, upper=N> N_y;  // N, or 0 to draw from the prior
  array[N_y] int<lower=0> y;
  matrix[N, 1] X;  // columns: "aHigh"
  matrix[N, 1] X_disc;  // columns: "x"
  int<lower=1> J_g;  // number of groups
  array[N] int<lower=1, upper=J_g> group_g;  // each row's group
  matrix[N, 2] Z_g;  // columns: "Intercept", "disc_Intercept"
}
transformed data {
  real b_disc_x = 0.4;
}
parameters {
  ordered[3] b_Intercept;  // the thresholds
  real b_aHigh;
  real<lower=0> sd_g__Intercept;
  real<lower=0> sd_g__disc_Intercept;
  cholesky_factor_corr[2] L_g;  // R = L * L'
  matrix[2, J_g] z_g;  // one standardised column for each group
}
transformed parameters {
  matrix[J_g, 2] r_g = (diag_pre_multiply([sd_g__Intercept, sd_g__disc_Intercept]', L_g) * z_g)';  // row j: the effects of group j
  vector[N] mu = X * [b_aHigh]';  // the linear predictor
  mu += rows_dot_product(Z_g[:, 1:1], r_g[group_g, 1:1]);
  vector[N] disc = X_disc * [b_disc_x]';  // the linear predictor
  disc += rows_dot_product(Z_g[:, 2:2], r_g[group_g, 2:2]);
  disc = exp(disc);
}
model {
  b_Intercept[1] ~ normal(-1, 0.1);
  b_Intercept[2] ~ normal(0, 0.1);
  b_Intercept[3] ~ normal(1, 0.1);
  b_aHigh ~ normal(1, 0.3);
  sd_g__Intercept ~ normal(0, 1);  // half-normal(1)
  sd_g__disc_Intercept ~ normal(0, 0.2);  // half-normal(0.2)
  L_g ~ lkj_corr_cholesky(2);
  to_vector(z_g) ~ std_normal();
  for (n in 1:N_y) y[n] ~ rating(mu[n], b_Intercept, disc[n]);
}
generated quantities {
  matrix[2, 2] Sigma_g = tcrossprod(diag_pre_multiply([sd_g__Intercept, sd_g__disc_Intercept]', L_g));
  real cor_g__Intercept__disc_Intercept = Sigma_g[1, 2] / (sd_g__Intercept * sd_g__disc_Intercept);
  array[N] int y_sim;
  for (n in 1:N) y_sim[n] = rating_rng(mu[n], b_Intercept, disc[n]);
}
