# Writes phyper.json, R's answers for test_significance.py: Rscript phyper.R
set.seed(1)
answers <- function(total, n = 40) {
  set_size <- ceiling(total^runif(n))
  cluster_size <- ceiling(total * runif(n)^2)
  # From the least possible overlap to the greatest, and most of them near the likely ones.
  least <- pmax(0, set_size + cluster_size - total)
  most <- pmin(set_size, cluster_size)
  likely <- rhyper(n, set_size, total - set_size, cluster_size)
  overlap <- pmin(most, pmax(least, round(likely * exp(rnorm(n, 0.2, 0.6)))))
  p <- phyper(overlap - 1, set_size, total - set_size, cluster_size, lower.tail = FALSE)
  list(total = total, overlap = overlap, set_size = set_size, cluster_size = cluster_size,
       p = p, adjusted = p.adjust(c(p, rep(1, 25)), "BH")[1:n], n_tests = n + 25)
}
jsonlite::write_json(lapply(c(12, 475, 6000, 60000), answers), "phyper.json",
                     digits = I(15), auto_unbox = TRUE)
