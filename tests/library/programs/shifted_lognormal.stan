// "bf(rt ~ a + (a | p | g), sigma ~ x + (1 | p | g) + (1 | h))", shifted_lognormal
// Its data are in code.data, for code = cp.export(model, "stan"). Pass that to
// CmdStanPy, or save it with json.dump for any other interface.
functions {
  real shifted_lognormal_lpdf(real y, real mu, real sigma, real ndt) {
    return y > ndt ? lognormal_lpdf(y - ndt | mu, sigma) : negative_infinity();
  }
  real shifted_lognormal_rng(real mu, real sigma, real ndt) {
    return ndt + lognormal_rng(mu, sigma);
  }
}
data {
  int<lower=1> N;  // rows
  int<lower=0, upper=N> N_y;  // N, or 0 to draw from the prior
  vector[N_y] y;
  matrix[N, 2] X;  // columns: "Intercept", "aHigh"
  matrix[N, 2] X_sigma;  // columns: "Intercept", "x"
  int<lower=1> J_g;  // number of groups
  array[N] int<lower=1, upper=J_g> group_g;  // each row's group
  matrix[N, 3] Z_g;  // columns: "Intercept", "aHigh", "sigma_Intercept"
  int<lower=1> J_h;  // number of groups
  array[N] int<lower=1, upper=J_h> group_h;  // each row's group
  matrix[N, 1] Z_h;  // columns: "sigma_Intercept"
}
transformed data {
  row_vector[2] means = rep_row_vector(0, 2);
  for (k in 2:2) means[k] = mean(X[:, k]);
  matrix[N, 2] Xc = X - rep_matrix(means, N);  // centred, as in brms
  row_vector[2] means_sigma = rep_row_vector(0, 2);
  for (k in 2:2) means_sigma[k] = mean(X_sigma[:, k]);
  matrix[N, 2] Xc_sigma = X_sigma - rep_matrix(means_sigma, N);  // centred, as in brms
}
parameters {
  real Intercept;
  real b_aHigh;
  real Intercept_sigma;
  real b_sigma_x;
  real<lower=0> sd_g__Intercept;
  real<lower=0> sd_g__aHigh;
  real<lower=0> sd_g__sigma_Intercept;
  cholesky_factor_corr[3] L_g;  // R = L * L'
  matrix[3, J_g] z_g;  // one standardised column for each group
  real<lower=0> sd_h__sigma_Intercept;
  matrix[1, J_h] z_h;  // one standardised column for each group
  real<lower=0, upper=0.392> ndt;
}
transformed parameters {
  matrix[J_g, 3] r_g = (diag_pre_multiply([sd_g__Intercept, sd_g__aHigh, sd_g__sigma_Intercept]', L_g) * z_g)';  // row j: the effects of group j
  matrix[J_h, 1] r_h = (diag_matrix([sd_h__sigma_Intercept]') * z_h)';  // row j: the effects of group j
  vector[N] mu = Xc * [Intercept, b_aHigh]';  // the linear predictor
  mu += rows_dot_product(Z_g[:, 1:2], r_g[group_g, 1:2]);
  vector[N] sigma = Xc_sigma * [Intercept_sigma, b_sigma_x]';  // the linear predictor
  sigma += rows_dot_product(Z_g[:, 3:3], r_g[group_g, 3:3]);
  sigma += rows_dot_product(Z_h, r_h[group_h]);
  sigma = exp(sigma);
}
model {
  Intercept ~ normal(-1, 0.3);
  b_aHigh ~ normal(0, 0.2);
  Intercept_sigma ~ normal(-1, 0.2);
  b_sigma_x ~ normal(0.5, 0.1);
  sd_g__Intercept ~ normal(0, 0.3);  // half-normal(0.3)
  sd_g__aHigh ~ normal(0, 0.3);  // half-normal(0.3)
  sd_g__sigma_Intercept ~ normal(0, 0.4);  // half-normal(0.4)
  L_g ~ lkj_corr_cholesky(1);
  to_vector(z_g) ~ std_normal();
  sd_h__sigma_Intercept ~ normal(0, 0.4);  // half-normal(0.4)
  to_vector(z_h) ~ std_normal();
  ndt ~ normal(0.3, 0.2);  // normal(0.3, 0.2) cut off at 0 and 0.392
  for (n in 1:N_y) y[n] ~ shifted_lognormal(mu[n], sigma[n], ndt);
}
generated quantities {
  real b_Intercept = Intercept - means * [Intercept, b_aHigh]';  // at predictors of 0
  real b_sigma_Intercept = Intercept_sigma - means_sigma * [Intercept_sigma, b_sigma_x]';  // at predictors of 0
  matrix[3, 3] Sigma_g = tcrossprod(diag_pre_multiply([sd_g__Intercept, sd_g__aHigh, sd_g__sigma_Intercept]', L_g));
  real cor_g__Intercept__aHigh = Sigma_g[1, 2] / (sd_g__Intercept * sd_g__aHigh);
  real cor_g__Intercept__sigma_Intercept = Sigma_g[1, 3] / (sd_g__Intercept * sd_g__sigma_Intercept);
  real cor_g__aHigh__sigma_Intercept = Sigma_g[2, 3] / (sd_g__aHigh * sd_g__sigma_Intercept);
  matrix[1, 1] Sigma_h = tcrossprod(diag_matrix([sd_h__sigma_Intercept]'));
  array[N] real y_sim;
  for (n in 1:N) y_sim[n] = shifted_lognormal_rng(mu[n], sigma[n], ndt);
}
