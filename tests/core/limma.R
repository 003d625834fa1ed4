# Writes limma.json, R's answers for test_moderation.py: Rscript limma.R
library(limma)
set.seed(1)
sizes <- c(3, 4, 3, 5, 3, 4)
condition <- factor(rep(rep(c("wt", "ko"), each = 3), sizes))
time <- factor(rep(rep(c(0, 2, 4), 2), sizes))
batch <- factor(unlist(lapply(sizes, function(n) rep_len(1:3, n))))
group <- interaction(condition, time)
n <- length(group)
level <- runif(120, 2, 12)
x <- level + matrix(rnorm(120 * n), 120) * sqrt(4 / rchisq(120, 4) / level)
x <- x + matrix(rnorm(120 * 6), 120)[, group] * (1:120 %% 2) + matrix(rnorm(360), 120)[, batch]
x <- round(x, 3)
for (gene in 1:60) x[gene, sample(n, 1 + gene %% 2)] <- NA

design <- model.matrix(~ batch + time * condition)
fit <- eBayes(lmFit(x, design), trend = TRUE)
tested <- list(change = "time|condition", condition = "condition", interaction = ":")

# limma's F takes the correlation of the coefficients from the design without gaps. Here each
# gene gets that of its own samples, which is the same thing for a gene that has no gaps.
p_values <- function(pattern) sapply(seq_len(nrow(x)), function(gene) {
  own <- fit[gene, ]
  own$cov.coefficients <- solve(crossprod(design[!is.na(x[gene, ]), ]))
  own[, grep(pattern, colnames(design))]$F.p.value
})
jsonlite::write_json(
  list(
    values = x, condition = condition, time = time, batch = batch, variances = fit$s2.post,
    p_values = lapply(tested, p_values),
    without_gaps = lapply(tested, function(pattern) {
      topTable(fit, grep(pattern, colnames(design)), Inf, sort.by = "none")$P.Value[61:120]
    })
  ),
  "limma.json", digits = NA, na = "null"
)
