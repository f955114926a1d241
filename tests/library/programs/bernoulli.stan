// "r2 ~ Gender + btype + (btype | id) + (1 | item)", bernoulli
// Its data are in code.data, for code = cp.export(model, "stan"). Pass that to
// CmdStanPy, or save it with json.dump for any other interface.
data {
  int<lower=1> N;  // rows
  int<lower=0, upper=N> N_y;  // N, or 0 to draw from the prior
  array[N_y] int<lower=0> y;
  matrix[N, 4] X;  // columns: "Intercept", "GenderM", "btypescold", "btypeshout"
  int<lower=1> J_id;  // number of groups
  array[N] int<lower=1, upper=J_id> group_id;  // each row's group
  matrix[N, 3] Z_id;  // columns: "Intercept", "btypescold", "btypeshout"
  int<lower=1> J_item;  // number of groups
  array[N] int<lower=1, upper=J_item> group_item;  // each row's group
  matrix[N, 1] Z_item;  // columns: "Intercept"
}
transformed data {
  matrix[N, 4] Xc = X;  // centred: beta[1] is the intercept at the means
  for (k in 2:4) Xc[:, k] -= mean(X[:, k]);
}
parameters {
  vector[4] beta;  // fixed effects
  vector<lower=0>[3] tau_id;  // scales; the bound halves a symmetric prior
  cholesky_factor_corr[3] L_id;  // R = L * L'
  matrix[3, J_id] u_id;  // one standardised column for each group
  vector<lower=0>[1] tau_item;  // scales; the bound halves a symmetric prior
  matrix[1, J_item] u_item;  // one standardised column for each group
}
transformed parameters {
  matrix[J_id, 3] b_id = (diag_pre_multiply(tau_id, L_id) * u_id)';  // row j: the effects of group j
  matrix[J_item, 1] b_item = (diag_matrix(tau_item) * u_item)';  // row j: the effects of group j
  vector[N] mu = Xc * beta;  // the linear predictor
  mu += rows_dot_product(Z_id, b_id[group_id]);
  mu += rows_dot_product(Z_item, b_item[group_item]);
}
model {
  beta[1] ~ student_t(3.0, 0.0, 2.5);  // Student t(3, 0, 2.5)
  beta[2] ~ logistic(0.0, 0.5);  // logistic(scale=0.5)
  beta[3] ~ logistic(0.0, 0.5);  // logistic(scale=0.5)
  beta[4] ~ logistic(0.0, 0.5);  // logistic(scale=0.5)
  tau_id[1] ~ normal(0, 1.0);  // half-normal(1)
  tau_id[2] ~ normal(0, 1.0);  // half-normal(1)
  tau_id[3] ~ normal(0, 1.0);  // half-normal(1)
  L_id ~ lkj_corr_cholesky(2.0);
  to_vector(u_id) ~ std_normal();
  tau_item[1] ~ weibull(2.0, 0.5);  // weibull_min(c=2, scale=0.5)
  to_vector(u_item) ~ std_normal();
  if (N_y > 0) y ~ bernoulli_logit(mu);
}
generated quantities {
  matrix[3, 3] Sigma_id = tcrossprod(diag_pre_multiply(tau_id, L_id));
  matrix[1, 1] Sigma_item = tcrossprod(diag_matrix(tau_item));
  array[N] int y_sim = bernoulli_logit_rng(mu);
}
