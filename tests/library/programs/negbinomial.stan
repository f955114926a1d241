// "count ~ 0 + Intercept + Trt + offset(log(Base/4)) + (1 | patient)", negbinomial
// Its data are in code.data, for code = cp.export(model, "stan"). Pass that to
// CmdStanPy, or save it with json.dump for any other interface.
data {
  int<lower=1> N;  // rows
  int<lower=0, upper=N> N_y;  // N, or 0 to draw from the prior
  array[N_y] int<lower=0> y;
  vector[N] known;  // the offset
  matrix[N, 2] X;  // columns: "Intercept", "Trt"
  int<lower=1> J_patient;  // number of groups
  array[N] int<lower=1, upper=J_patient> group_patient;  // each row's group
  matrix[N, 1] Z_patient;  // columns: "Intercept"
}
parameters {
  real b_Intercept;
  real b_Trt;
  real<lower=0> sd_patient__Intercept;
  matrix[1, J_patient] z_patient;  // one standardised column for each group
  real<lower=0> shape;
}
transformed parameters {
  matrix[J_patient, 1] r_patient = (diag_matrix([sd_patient__Intercept]') * z_patient)';  // row j: the effects of group j
  vector[N] mu = known;  // the linear predictor
  mu += X * [b_Intercept, b_Trt]';
  mu += rows_dot_product(Z_patient, r_patient[group_patient]);
}
model {
  b_Intercept ~ normal(0, 0.3);
  b_Trt ~ double_exponential(0, 0.2);  // Laplace(0, 0.2)
  sd_patient__Intercept ~ normal(0.3, 0.3);  // normal(0.3, 0.3) cut off at 0
  to_vector(z_patient) ~ std_normal();
  shape ~ gamma(4, 2);  // gamma(shape=4, scale=0.5)
  if (N_y > 0) y ~ neg_binomial_2_log(mu, shape);
}
generated quantities {
  matrix[1, 1] Sigma_patient = tcrossprod(diag_matrix([sd_patient__Intercept]'));
  array[N] int y_sim = neg_binomial_2_log_rng(mu, shape);
}
