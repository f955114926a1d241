// "count ~ scale(Age) + log(Base) * factor(Trt) + (1 + visit | patient)", poisson
// Its data are in code.data, for code = cp.export(model, "stan"). Pass that to
// CmdStanPy, or save it with json.dump for any other interface.
data {
  int<lower=1> N;  // rows
  int<lower=0, upper=N> N_y;  // N, or 0 to draw from the prior
  array[N_y] int<lower=0> y;
  matrix[N, 5] X;  // columns: "Intercept", "scaleAge", "logBase", "factorTrt1", "logBase:factorTrt1"
  int<lower=1> J_patient;  // number of groups
  array[N] int<lower=1, upper=J_patient> group_patient;  // each row's group
  matrix[N, 2] Z_patient;  // columns: "Intercept", "visit"
}
transformed data {
  matrix[N, 5] Xc = X;  // centred: beta[1] is the intercept at the means
  for (k in 2:5) Xc[:, k] -= mean(X[:, k]);
}
parameters {
  vector[5] beta;  // fixed effects
  vector<lower=0>[2] tau_patient;  // scales; the bound halves a symmetric prior
  cholesky_factor_corr[2] L_patient;  // R = L * L'
  matrix[2, J_patient] u_patient;  // one standardised column for each group
}
transformed parameters {
  matrix[J_patient, 2] b_patient = (diag_pre_multiply(tau_patient, L_patient) * u_patient)';  // row j: the effects of group j
  vector[N] mu = Xc * beta;  // the linear predictor
  mu += rows_dot_product(Z_patient, b_patient[group_patient]);
}
model {
  beta[1] ~ normal(1.5, 0.5);  // normal(1.5, 0.5)
  beta[2] ~ normal(0.0, 0.3);  // normal(0, 0.3)
  beta[3] ~ normal(0.0, 0.3);  // normal(0, 0.3)
  beta[4] ~ normal(0.0, 0.3);  // normal(0, 0.3)
  beta[5] ~ normal(0.0, 0.3);  // normal(0, 0.3)
  tau_patient[1] ~ normal(0, 0.5);  // half-normal(0.5)
  tau_patient[2] ~ lognormal(-3.0, 0.5);  // lognormal(median=0.04979, log-SD=0.5)
  L_patient ~ lkj_corr_cholesky(4.0);
  to_vector(u_patient) ~ std_normal();
  if (N_y > 0) y ~ poisson_log(mu);
}
generated quantities {
  matrix[2, 2] Sigma_patient = tcrossprod(diag_pre_multiply(tau_patient, L_patient));
  array[N] int y_sim = poisson_log_rng(mu);
}
