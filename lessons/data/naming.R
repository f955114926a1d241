# Picture naming in four-year-olds: a made-up study for lesson 12.
# rt is in ms. The sessions are on days 0, 7, 14, 21 and 28.
formula <- rt ~ day + (1 + day | child) + (1 | picture)
family <- lognormal()
priors <- c(
  prior(normal(7, 0.3), class = Intercept),
  prior(normal(0, 0.01), class = b),
  prior(normal(0, 0.2), class = sd),  # as in our reading study
  prior(normal(0, 0.005), class = sd, group = picture),  # the pictures are matched
  prior(normal(0, 0.3), class = sigma),
  prior(lkj(2), class = cor)
)
