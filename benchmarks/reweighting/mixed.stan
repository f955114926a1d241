// One correlated term and an optional crossed intercept, non-centred as in brms.
// The prior of the covariances is a mixture of K priors. For an ordinary fit, K is 1.
functions {
  real scales_lpdf(vector tau, int law, real scale) {
    if (law == 1) return student_t_lpdf(tau | 3, 0, scale);
    if (law == 2) return normal_lpdf(tau | 0, scale);
    if (law == 3) return exponential_lpdf(tau | 1 / scale);
    return lognormal_lpdf(tau | log(scale), 0.7);
  }
}
data {
  int N, p, q, J, items, K;
  int family;  // gaussian, bernoulli, poisson or negbinomial
  int law;
  matrix[N, p] X;
  matrix[N, q] Z;
  array[N] int group, item, counts;
  vector[N] y;
  vector[K] scale, eta, log_share;
}
parameters {
  vector[p] b;
  vector<lower=0>[q + (items > 0)] tau;
  cholesky_factor_corr[q] L;
  real<lower=0> own;  // sigma or shape; idle in the other families
  matrix[J, q] z;
  vector[items] z_item;
}
model {
  matrix[J, q] r = z * diag_pre_multiply(tau[:q], L)';
  vector[N] shift = r[group, 1];
  for (k in 2:q) shift += r[group, k] .* Z[:, k];
  if (items > 0) shift += tau[q + 1] * z_item[item];

  vector[K] parts = log_share;
  for (k in 1:K) parts[k] += scales_lpdf(tau | law, scale[k]) + lkj_corr_cholesky_lpdf(L | eta[k]);
  target += log_sum_exp(parts);
  to_vector(z) ~ std_normal();
  z_item ~ std_normal();
  b ~ normal(0, 2.5);
  own ~ gamma(2, 0.5);

  if (family == 1) y ~ normal_id_glm(X, shift, b, own);
  if (family == 2) counts ~ bernoulli_logit_glm(X, shift, b);
  if (family == 3) counts ~ poisson_log_glm(X, shift, b);
  if (family == 4) counts ~ neg_binomial_2_log_glm(X, shift, b, own);
}
