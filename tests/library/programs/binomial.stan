// "incidence | trials(size) ~ factor(period) + (1 | herd)", binomial
// Its data are in code.data, for code = cp.export(model, "stan"). Pass that to
// CmdStanPy, or save it with json.dump for any other interface.
data {
  int<lower=1> N;  // rows
  int<lower=0, upper=N> N_y;  // N, or 0 to draw from the prior
  array[N_y] int<lower=0> y;
  array[N] int<lower=0> trials;
  matrix[N, 4] X;  // columns: "Intercept", "factorperiod2", "factorperiod3", "factorperiod4"
  int<lower=1> J_herd;  // number of groups
  array[N] int<lower=1, upper=J_herd> group_herd;  // each row's group
  matrix[N, 1] Z_herd;  // columns: "Intercept"
}
transformed data {
  matrix[N, 4] Xc = X;  // centred: beta[1] is the intercept at the means
  for (k in 2:4) Xc[:, k] -= mean(X[:, k]);
}
parameters {
  vector[4] beta;  // fixed effects
  vector<lower=0>[1] tau_herd;  // scales; the bound halves a symmetric prior
  matrix[1, J_herd] u_herd;  // one standardised column for each group
}
transformed parameters {
  matrix[J_herd, 1] b_herd = (diag_matrix(tau_herd) * u_herd)';  // row j: the effects of group j
  vector[N] mu = Xc * beta;  // the linear predictor
  mu += rows_dot_product(Z_herd, b_herd[group_herd]);
}
model {
  beta[1] ~ student_t(3.0, 0.0, 2.5);  // Student t(3, 0, 2.5)
  beta[2] ~ student_t(5.0, 0.0, 1.0);  // Student t(5, 0, 1)
  beta[3] ~ student_t(5.0, 0.0, 1.0);  // Student t(5, 0, 1)
  beta[4] ~ student_t(5.0, 0.0, 1.0);  // Student t(5, 0, 1)
  tau_herd[1] ~ student_t(3.0, 0, 2.5);  // half-t(3, 2.5)
  to_vector(u_herd) ~ std_normal();
  if (N_y > 0) y ~ binomial(trials, inv_logit(mu));
}
generated quantities {
  matrix[1, 1] Sigma_herd = tcrossprod(diag_matrix(tau_herd));
  array[N] int y_sim = binomial_rng(trials, inv_logit(mu));
}
