// "rating ~ x + dose + (x | g)", cumulative
// Its data are in code.data, for code = cp.export(model, "stan"). Pass that to
// CmdStanPy, or save it with json.dump for any other interface.
functions {
  real rating_lpmf(int y, real mu, vector thresholds, real disc) {
    return ordered_logistic_lpmf(y | disc * mu, disc * thresholds);
  }
  int rating_rng(real mu, vector thresholds, real disc) {
    return ordered_logistic_rng(disc * mu, disc * thresholds);
  }
}
data {
  int<lower=1> N;  // rows
  int<lower=0, upper=N> N_y;  // N, or 0 to draw from the prior
  array[N_y] int<lower=0> y;
  matrix[N, 5] X;  // columns: "x", "dose.L", "dose.Q", "dose.C", "doseE4"
  int<lower=1> J_g;  // number of groups
  array[N] int<lower=1, upper=J_g> group_g;  // each row's group
  matrix[N, 2] Z_g;  // columns: "Intercept", "x"
}
transformed data {
  row_vector[5] means = rep_row_vector(0, 5);
  for (k in 1:5) means[k] = mean(X[:, k]);
  matrix[N, 5] Xc = X - rep_matrix(means, N);  // centred, as in brms
  real disc = 1;
}
parameters {
  ordered[4] Intercept;  // the thresholds
  real b_x;
  real b_dose_L;
  real b_dose_Q;
  real b_dose_C;
  real b_doseE4;
  real<lower=0> sd_g__Intercept;
  real<lower=0> sd_g__x;
  cholesky_factor_corr[2] L_g;  // R = L * L'
  matrix[2, J_g] z_g;  // one standardised column for each group
}
transformed parameters {
  matrix[J_g, 2] r_g = (diag_pre_multiply([sd_g__Intercept, sd_g__x]', L_g) * z_g)';  // row j: the effects of group j
  vector[N] mu = Xc * [b_x, b_dose_L, b_dose_Q, b_dose_C, b_doseE4]';  // the linear predictor
  mu += rows_dot_product(Z_g, r_g[group_g]);
}
model {
  Intercept[1] ~ normal(0, 2);
  Intercept[2] ~ normal(0, 2);
  Intercept[3] ~ normal(0, 2);
  Intercept[4] ~ normal(0, 2);
  b_x ~ normal(0.5, 0.5);
  b_dose_L ~ normal(0.5, 0.5);
  b_dose_Q ~ normal(0.5, 0.5);
  b_dose_C ~ normal(0.5, 0.5);
  b_doseE4 ~ normal(0.5, 0.5);
  sd_g__Intercept ~ exponential(2);  // exponential(mean=0.5)
  sd_g__x ~ exponential(2);  // exponential(mean=0.5)
  L_g ~ lkj_corr_cholesky(1);
  to_vector(z_g) ~ std_normal();
  for (n in 1:N_y) y[n] ~ rating(mu[n], Intercept, disc);
}
generated quantities {
  vector[4] b_Intercept = Intercept + means * [b_x, b_dose_L, b_dose_Q, b_dose_C, b_doseE4]';
  matrix[2, 2] Sigma_g = tcrossprod(diag_pre_multiply([sd_g__Intercept, sd_g__x]', L_g));
  real cor_g__Intercept__x = Sigma_g[1, 2] / (sd_g__Intercept * sd_g__x);
  array[N] int y_sim;
  for (n in 1:N) y_sim[n] = rating_rng(mu[n], Intercept, disc);
}
