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
  row_vector[5] means = rep_row_vector(0, 5);
  for (k in 2:5) means[k] = mean(X[:, k]);
  matrix[N, 5] Xc = X - rep_matrix(means, N);  // centred, as in brms
}
parameters {
  real Intercept;
  real b_scaleAge;
  real b_logBase;
  real b_factorTrt1;
  real b_logBase_factorTrt1;
  real<lower=0> sd_patient__Intercept;
  real<lower=0> sd_patient__visit;
  cholesky_factor_corr[2] L_patient;  // R = L * L'
  matrix[2, J_patient] z_patient;  // one standardised column for each group
}
transformed parameters {
  matrix[J_patient, 2] r_patient = (diag_pre_multiply([sd_patient__Intercept, sd_patient__visit]', L_patient) * z_patient)';  // row j: the effects of group j
  vector[N] mu = Xc * [Intercept, b_scaleAge, b_logBase, b_factorTrt1, b_logBase_factorTrt1]';  // the linear predictor
  mu += rows_dot_product(Z_patient, r_patient[group_patient]);
}
model {
  Intercept ~ normal(1.5, 0.5);
  b_scaleAge ~ normal(0, 0.3);
  b_logBase ~ normal(0, 0.3);
  b_factorTrt1 ~ normal(0, 0.3);
  b_logBase_factorTrt1 ~ normal(0, 0.3);
  sd_patient__Intercept ~ normal(0, 0.5);  // half-normal(0.5)
  sd_patient__visit ~ lognormal(-3, 0.5);  // lognormal(median=0.04979, log-SD=0.5)
  L_patient ~ lkj_corr_cholesky(4);
  to_vector(z_patient) ~ std_normal();
  if (N_y > 0) y ~ poisson_log(mu);
}
generated quantities {
  real b_Intercept = Intercept - means * [Intercept, b_scaleAge, b_logBase, b_factorTrt1, b_logBase_factorTrt1]';  // at predictors of 0
  matrix[2, 2] Sigma_patient = tcrossprod(diag_pre_multiply([sd_patient__Intercept, sd_patient__visit]', L_patient));
  real cor_patient__Intercept__visit = Sigma_patient[1, 2] / (sd_patient__Intercept * sd_patient__visit);
  array[N] int y_sim = poisson_log_rng(mu);
}
