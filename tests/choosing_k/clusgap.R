# Makes the data and R's answers for test_gap.py. From this folder: Rscript clusgap.R
library(cluster)
set.seed(1)
centres <- rbind(c(0, 0, 0, 0), c(5, 4, 0, 1), c(9, 9, 2, 0), c(1, 6, 5, 0))
x <- round(centres[rep(1:4, each = 20), ] + matrix(rnorm(320), 80), 3)
methods <- list(
  kmeans = function(x, k) kmeans(x, k, nstart = 50, iter.max = 100),
  pam = function(x, k) list(cluster = pam(x, k, cluster.only = TRUE))
)
gaps <- lapply(methods, function(method) {
  as.list(as.data.frame(clusGap(x, method, K.max = 7, B = 500, d.power = 2)$Tab))
})
made_with <- paste(R.version.string, "and cluster", packageVersion("cluster"))
jsonlite::write_json(c(list(made_with = made_with, x = x), gaps), "clusgap.json",
                     digits = 8, auto_unbox = TRUE)
