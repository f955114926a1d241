# The naming study of lesson 12, run and fitted, for lesson 14. The outcomes are simulated.
# In this folder: Rscript naming_fit.R. The files here came from brms 2.23 with CmdStan.
library(brms)
set.seed(8)

# The outcomes. These 24 children have exactly the SDs 0.2 and 0.005, and the correlation -0.6.
data <- read.csv("naming.csv", stringsAsFactors = TRUE)
u <- qr.Q(qr(scale(matrix(rnorm(2 * 24), ncol = 2)))) * sqrt(23)
intercept <- 7.15 + 0.2 * u[, 1]
slope <- -0.004 + 0.005 * (-0.6 * u[, 1] + 0.8 * u[, 2])
picture <- rnorm(20, 0, 0.12)
mu <- with(data, intercept[child] + slope[child] * day) + picture[data$picture]
data$rt <- round(rlnorm(nrow(data), mu, 0.2))
write.csv(data, "naming_results.csv", row.names = FALSE, quote = FALSE)

# The repaired priors of lesson 12. At shift = log(2), both ends of every SD's interval are doubled.
priors <- c(
  prior(normal(7.090077, 0.174883), class = b, coef = Intercept),
  prior(normal(-0.00549794, 0.00440149), class = b, coef = day),
  prior(lognormal(-1.77712 + shift, 0.348662), class = sd, group = child, coef = Intercept),
  prior(lognormal(-5.943883 + shift, 0.553055), class = sd, group = child, coef = day),
  prior(lognormal(-2.26008 + shift, 0.462134), class = sd, group = picture),
  prior(lognormal(-1.47893 + shift, 0.297224), class = sigma),
  prior(lkj(2), class = cor)
)

save_fit <- function(file, times) {
  fit <- brm(rt ~ 0 + Intercept + day + (1 + day | child) + (1 | picture), data, lognormal(),
             priors, stanvars = stanvar(log(times), "shift"), iter = 5000, warmup = 1000,
             thin = 2, seed = 1, refresh = 0, backend = "cmdstanr")
  print(summary(fit), digits = 4)
  # For your own fit, write.csv(as_draws_df(fit), file) will do. This only keeps the file small.
  draws <- as.data.frame(as_draws_df(fit))
  kept <- draws[grep("^(b_|sd_|cor_|sigma|lprior|.chain)", names(draws))]
  write.csv(signif(kept, 5), file, row.names = FALSE)
}

save_fit("naming_draws.csv", times = 1)
save_fit("naming_halved.csv", times = 1 / 2)
save_fit("naming_doubled.csv", times = 2)
save_fit("naming_tenth.csv", times = 1 / 10)
