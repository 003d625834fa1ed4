# Writes hclust.json, R's answers for test_hierarchical.py: Rscript hclust.R
set.seed(1)
answers <- function(n, d) {
  x <- matrix(rnorm(4 * d), 4)[rep_len(1:4, n), ] + rnorm(n * d, sd = 1.5)
  x <- round(x * runif(n, 0.5, 2) + rnorm(n), 2)
  cuts <- function(distances, linkage) t(cutree(hclust(distances, linkage), k = 2:8))
  correlation <- as.dist(1 - cor(t(x)))
  list(values = x, labels = list(
    "ward" = cuts(dist(x), "ward.D2"),
    "average" = cuts(dist(x), "average"),
    "complete" = cuts(dist(x), "complete"),
    "average:distance=correlation" = cuts(correlation, "average"),
    "complete:distance=correlation" = cuts(correlation, "complete")
  ))
}
jsonlite::write_json(list(tall = answers(80, 6), wide = answers(16, 40)), "hclust.json")
