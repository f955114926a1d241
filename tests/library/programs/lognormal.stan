// "y ~ c + flag + (1 | g) + (0 + I(x^2) + a || g) + (1 | g:a)", lognormal
// Its data are in code.data, for code = cp.export(model, "stan"). Pass that to
// CmdStanPy, or save it with json.dump for any other interface.
data {
  int<lower=1> N;  // rows
  int<lower=0, upper=N> N_y;  // N, or 0 to draw from the prior
  vector[N_y] y;
  matrix[N, 4] X;  // columns: "Intercept", "cW_3", "cwM2", "flagTRUE"
  int<lower=1> J_g;  // number of groups
  array[N] int<lower=1, upper=J_g> group_g;  // each row's group
  matrix[N, 1] Z_g;  // columns: "Intercept"
  int<lower=1> J_g2;  // number of groups
  array[N] int<lower=1, upper=J_g2> group_g2;  // each row's group
  matrix[N, 3] Z_g2;  // columns: "IxE2", "ablow", "aHigh"
  int<lower=1> J_g_a;  // number of groups
  array[N] int<lower=1, upper=J_g_a> group_g_a;  // each row's group
  matrix[N, 1] Z_g_a;  // columns: "Intercept"
}
transformed data {
  real b_Intercept = 6;
  real b_flagTRUE = 0.5;
  real sd_g_a__Intercept = 0.2;
}
parameters {
  real b_cW_3;
  real b_cwM2;
  real<lower=0> sd_g__Intercept;
  matrix[1, J_g] z_g;  // one standardised column for each group
  real<lower=0> sd_g__IxE2;
  real<lower=0> sd_g__ablow;
  real<lower=0> sd_g__aHigh;
  matrix[3, J_g2] z_g2;  // one standardised column for each group
  matrix[1, J_g_a] z_g_a;  // one standardised column for each group
  real<lower=0> sigma;
}
transformed parameters {
  matrix[J_g, 1] r_g = (diag_matrix([sd_g__Intercept]') * z_g)';  // row j: the effects of group j
  matrix[J_g2, 3] r_g2 = (diag_matrix([sd_g__IxE2, sd_g__ablow, sd_g__aHigh]') * z_g2)';  // row j: the effects of group j
  matrix[J_g_a, 1] r_g_a = (diag_matrix([sd_g_a__Intercept]') * z_g_a)';  // row j: the effects of group j
  vector[N] mu = X * [b_Intercept, b_cW_3, b_cwM2, b_flagTRUE]';  // the linear predictor
  mu += rows_dot_product(Z_g, r_g[group_g]);
  mu += rows_dot_product(Z_g2, r_g2[group_g2]);
  mu += rows_dot_product(Z_g_a, r_g_a[group_g_a]);
}
model {
  b_cW_3 ~ normal(1, 0.1);
  b_cwM2 ~ student_t(4, -1, 0.1);  // Student t(4, -1, 0.1)
  sd_g__Intercept ~ normal(0, 0.3);  // half-normal(0.3)
  to_vector(z_g) ~ std_normal();
  sd_g__IxE2 ~ exponential(20);  // exponential(mean=0.05)
  sd_g__ablow ~ exponential(20);  // exponential(mean=0.05)
  sd_g__aHigh ~ exponential(20);  // exponential(mean=0.05)
  to_vector(z_g2) ~ std_normal();
  to_vector(z_g_a) ~ std_normal();
  sigma ~ lognormal(-1.75328, 0.333954);  // lognormal(median=0.1732, log-SD=0.334)
  if (N_y > 0) y ~ lognormal(mu, sigma);
}
generated quantities {
  matrix[1, 1] Sigma_g = tcrossprod(diag_matrix([sd_g__Intercept]'));
  matrix[3, 3] Sigma_g2 = tcrossprod(diag_matrix([sd_g__IxE2, sd_g__ablow, sd_g__aHigh]'));
  matrix[1, 1] Sigma_g_a = tcrossprod(diag_matrix([sd_g_a__Intercept]'));
  array[N] real y_sim = lognormal_rng(mu, sigma);
}
