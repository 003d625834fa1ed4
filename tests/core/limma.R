# Writes limma.json, R's answers for test_moderation.py: Rscript limma.R
library(limma)
set.seed(1)
group <- factor(rep(1:4, c(2, 4, 3, 3)))
level <- runif(80, 2, 12)
x <- level + matrix(rnorm(80 * 12), 80) * sqrt(4 / rchisq(80, 4) / level)
x <- round(x + matrix(rnorm(80 * 4), 80)[, group] * (1:80 %% 2), 3)
x[sample(length(x), 60)] <- NA
x[which.max(level), duplicated(group)] <- NA
fit <- eBayes(lmFit(x, model.matrix(~ 0 + group)), trend = TRUE)
jsonlite::write_json(
  list(values = x, group = as.integer(group), variances = fit$s2.post, prior = fit$df.prior),
  "limma.json", digits = NA, na = "null"
)
