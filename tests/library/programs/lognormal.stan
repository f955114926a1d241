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
  real entry1_beta = 6.0;
  real entry4_beta = 0.5;
  real entry1_tau_g_a = 0.2;
}
parameters {
  real entry2_beta;
  real entry3_beta;
  vector<lower=0>[1] tau_g;  // scales; the bound halves a symmetric prior
  matrix[1, J_g] u_g;  // one standardised column for each group
  vector<lower=0>[3] tau_g2;  // scales; the bound halves a symmetric prior
  matrix[3, J_g2] u_g2;  // one standardised column for each group
  matrix[1, J_g_a] u_g_a;  // one standardised column for each group
  real<lower=0> sigma;
}
transformed parameters {
  vector[4] beta = [entry1_beta, entry2_beta, entry3_beta, entry4_beta]';  // fixed effects
  matrix[J_g, 1] b_g = (diag_matrix(tau_g) * u_g)';  // row j: the effects of group j
  matrix[J_g2, 3] b_g2 = (diag_matrix(tau_g2) * u_g2)';  // row j: the effects of group j
  vector[1] tau_g_a = [entry1_tau_g_a]';  // scales; the bound halves a symmetric prior
  matrix[J_g_a, 1] b_g_a = (diag_matrix(tau_g_a) * u_g_a)';  // row j: the effects of group j
  vector[N] mu = X * beta;  // the linear predictor
  mu += rows_dot_product(Z_g, b_g[group_g]);
  mu += rows_dot_product(Z_g2, b_g2[group_g2]);
  mu += rows_dot_product(Z_g_a, b_g_a[group_g_a]);
}
model {
  entry2_beta ~ normal(1.0, 0.1);  // normal(1, 0.1)
  entry3_beta ~ student_t(4.0, -1.0, 0.1);  // Student t(4, -1, 0.1)
  tau_g[1] ~ normal(0, 0.3);  // half-normal(0.3)
  to_vector(u_g) ~ std_normal();
  tau_g2[1] ~ exponential(20.0);  // exponential(mean=0.05)
  tau_g2[2] ~ exponential(20.0);  // exponential(mean=0.05)
  tau_g2[3] ~ exponential(20.0);  // exponential(mean=0.05)
  to_vector(u_g2) ~ std_normal();
  to_vector(u_g_a) ~ std_normal();
  sigma ~ lognormal(-1.75327894866, 0.333954423259);  // lognormal(median=0.1732, log-SD=0.334)
  if (N_y > 0) y ~ lognormal(mu, sigma);
}
generated quantities {
  matrix[1, 1] Sigma_g = tcrossprod(diag_matrix(tau_g));
  matrix[3, 3] Sigma_g2 = tcrossprod(diag_matrix(tau_g2));
  matrix[1, 1] Sigma_g_a = tcrossprod(diag_matrix(tau_g_a));
  array[N] real y_sim = lognormal_rng(mu, sigma);
}
