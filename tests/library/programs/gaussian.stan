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
  real entry2_beta = 10.0;
  real sigma = 25.0;
}
parameters {
  real entry1_beta;
  vector<lower=0>[2] tau_subject;  // scales; the bound halves a symmetric prior
  real<lower=-1, upper=1> rho_subject;
  matrix[2, J_subject] u_subject;  // one standardised column for each group
}
transformed parameters {
  vector[2] beta = [entry1_beta, entry2_beta]';  // fixed effects
  matrix[2, 2] L_subject = [[1, 0], [rho_subject, sqrt(1 - rho_subject^2)]];
  matrix[J_subject, 2] b_subject = (diag_pre_multiply(tau_subject, L_subject) * u_subject)';  // row j: the effects of group j
  vector[N] mu = X * beta;  // the linear predictor
  mu += rows_dot_product(Z_subject, b_subject[group_subject]);
}
model {
  entry1_beta ~ normal(250.0, 20.0);  // normal(250, 20)
  tau_subject[1] ~ lognormal(3.54503841789, 0.333954423259);  // lognormal(median=34.64, log-SD=0.334)
  tau_subject[2] ~ student_t(5.0, 0, 9.0);  // half-t(5, 9)
  target += beta_lpdf((rho_subject + 1) / 2 | 2.55933078436, 15.6005098617);
  to_vector(u_subject) ~ std_normal();
  if (N_y > 0) y ~ normal(mu, sigma);
}
generated quantities {
  matrix[2, 2] Sigma_subject = tcrossprod(diag_pre_multiply(tau_subject, L_subject));
  array[N] real y_sim = normal_rng(mu, sigma);
}
