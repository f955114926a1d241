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
  row_vector[4] means = rep_row_vector(0, 4);
  for (k in 2:4) means[k] = mean(X[:, k]);
  matrix[N, 4] Xc = X - rep_matrix(means, N);  // centred, as in brms
}
parameters {
  real Intercept;
  real b_GenderM;
  real b_btypescold;
  real b_btypeshout;
  real<lower=0> sd_id__Intercept;
  real<lower=0> sd_id__btypescold;
  real<lower=0> sd_id__btypeshout;
  cholesky_factor_corr[3] L_id;  // R = L * L'
  matrix[3, J_id] z_id;  // one standardised column for each group
  real<lower=0> sd_item__Intercept;
  matrix[1, J_item] z_item;  // one standardised column for each group
}
transformed parameters {
  matrix[J_id, 3] r_id = (diag_pre_multiply([sd_id__Intercept, sd_id__btypescold, sd_id__btypeshout]', L_id) * z_id)';  // row j: the effects of group j
  matrix[J_item, 1] r_item = (diag_matrix([sd_item__Intercept]') * z_item)';  // row j: the effects of group j
  vector[N] mu = Xc * [Intercept, b_GenderM, b_btypescold, b_btypeshout]';  // the linear predictor
  mu += rows_dot_product(Z_id, r_id[group_id]);
  mu += rows_dot_product(Z_item, r_item[group_item]);
}
model {
  Intercept ~ student_t(3, 0, 2.5);  // Student t(3, 0, 2.5)
  b_GenderM ~ logistic(0, 0.5);
  b_btypescold ~ logistic(0, 0.5);
  b_btypeshout ~ logistic(0, 0.5);
  sd_id__Intercept ~ normal(0, 1);  // half-normal(1)
  sd_id__btypescold ~ normal(0, 1);  // half-normal(1)
  sd_id__btypeshout ~ normal(0, 1);  // half-normal(1)
  L_id ~ lkj_corr_cholesky(2);
  to_vector(z_id) ~ std_normal();
  sd_item__Intercept ~ weibull(2, 0.5);  // Weibull(shape=2, scale=0.5)
  to_vector(z_item) ~ std_normal();
  if (N_y > 0) y ~ bernoulli_logit(mu);
}
generated quantities {
  real b_Intercept = Intercept - means * [Intercept, b_GenderM, b_btypescold, b_btypeshout]';  // at predictors of 0
  matrix[3, 3] Sigma_id = tcrossprod(diag_pre_multiply([sd_id__Intercept, sd_id__btypescold, sd_id__btypeshout]', L_id));
  real cor_id__Intercept__btypescold = Sigma_id[1, 2] / (sd_id__Intercept * sd_id__btypescold);
  real cor_id__Intercept__btypeshout = Sigma_id[1, 3] / (sd_id__Intercept * sd_id__btypeshout);
  real cor_id__btypescold__btypeshout = Sigma_id[2, 3] / (sd_id__btypescold * sd_id__btypeshout);
  matrix[1, 1] Sigma_item = tcrossprod(diag_matrix([sd_item__Intercept]'));
  array[N] int y_sim = bernoulli_logit_rng(mu);
}
