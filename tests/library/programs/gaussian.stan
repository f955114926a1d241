// "reaction ~ 1 + days + (1 + days | subject)", gaussian
// Its data are in code.data, for code = cp.export(model, "stan"). Pass that to
// CmdStanPy, or save it with json.dump for any other interface.
data {
  int<lower=1> N;  // rows
  int<lower=0, upper=N> N_y;  // N, or 0 to draw from the prior
  vector[N_y] y;
  matrix[N, 2] X;  // columns: "Intercept", "days"
  int<lower=1> J_subject;  // number of groups
  array[N] int<lower=1, upper=J_subject> group_subject;  // each row's group
  matrix[N, 2] Z_subject;  // columns: "Intercept", "days"
}
transformed data {
  real b_days = 10;
  real sigma = 25;
}
parameters {
  real b_Intercept;
  real<lower=0> sd_subject__Intercept;
  real<lower=0> sd_subject__days;
  real<lower=-1, upper=1> rho_subject;
  matrix[2, J_subject] z_subject;  // one standardised column for each group
}
transformed parameters {
  matrix[2, 2] L_subject = [[1, 0], [rho_subject, sqrt(1 - rho_subject^2)]];
  matrix[J_subject, 2] r_subject = (diag_pre_multiply([sd_subject__Intercept, sd_subject__days]', L_subject) * z_subject)';  // row j: the effects of group j
  vector[N] mu = X * [b_Intercept, b_days]';  // the linear predictor
  mu += rows_dot_product(Z_subject, r_subject[group_subject]);
}
model {
  b_Intercept ~ normal(250, 20);
  sd_subject__Intercept ~ lognormal(3.545038, 0.333954);  // lognormal(median=34.64, log-SD=0.334)
  sd_subject__days ~ student_t(5, 0, 9);  // half-t(5, 9)
  target += beta_lpdf((rho_subject + 1) / 2 | 2.55933, 15.6005);
  to_vector(z_subject) ~ std_normal();
  if (N_y > 0) y ~ normal(mu, sigma);
}
generated quantities {
  matrix[2, 2] Sigma_subject = tcrossprod(diag_pre_multiply([sd_subject__Intercept, sd_subject__days]', L_subject));
  real cor_subject__Intercept__days = Sigma_subject[1, 2] / (sd_subject__Intercept * sd_subject__days);
  array[N] real y_sim = normal_rng(mu, sigma);
}
