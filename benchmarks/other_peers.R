# R's side of other_peers.py. Usage: Rscript other_peers.R FOLDER ITEMS FEATURES K RUNS PEER SETTING
# Reads FOLDER/values (float32, items x features, once for each run of cmeans) and prints seconds,
# then for cmeans the mean objective.
given <- commandArgs(trailingOnly = TRUE)
n <- as.integer(given[2]); d <- as.integer(given[3]); k <- as.integer(given[4])
runs <- as.integer(given[5]); setting <- as.numeric(given[7])
file <- file(file.path(given[1], "values"), "rb")
read_values <- function() matrix(readBin(file, "numeric", n * d, size = 4), n, d, byrow = TRUE)
seconds_of <- function(work) sum(system.time(work)[c("user.self", "sys.self")])
set.seed(1)

if (given[6] == "consensus") {
  # Only the package's resampling loop, without its trees and plots. It makes one start for each K.
  samples <- t(read_values())
  loop <- ConsensusClusterPlus:::ccRun
  cat(seconds_of(loop(d = samples, maxK = k, repCount = runs, diss = FALSE, pItem = setting,
                      pFeature = 1, clusterAlg = "km", distance = "euclidean", verbose = FALSE)))
} else {
  copies <- replicate(runs, read_values(), simplify = FALSE)
  cmeans <- e1071::cmeans
  seconds <- seconds_of(fits <- lapply(copies, cmeans, centers = k, m = setting))
  cat(seconds, n * mean(sapply(fits, function(fit) fit$withinerror)))
}
