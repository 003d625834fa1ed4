# Writes cmeans.json, R's answers for test_cmeans.py: Rscript cmeans.R
set.seed(1)
answer <- function(n, d, k, m) {
  x <- round(matrix(rnorm(k * d), k)[rep_len(1:k, n), ] + rnorm(n * d, sd = 1.2), 2)
  start <- sample(rep_len(1:k, n))
  start[1:(n / 2)] <- rep_len(1:k, n / 2)
  centres <- rowsum(x, start) / tabulate(start)
  fit <- e1071::cmeans(x, centres, iter.max = 10000, m = m, control = list(reltol = 1e-15))
  list(values = x, start = start - 1, fuzzifier = m, memberships = unname(fit$membership))
}
answers <- list(tall = answer(300, 6, 4, 1.5), soft = answer(50, 3, 3, 2.5), wide = answer(18, 60, 3, 1.1))
jsonlite::write_json(answers, "cmeans.json", digits = 7, auto_unbox = TRUE)
