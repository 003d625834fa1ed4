# R's side of the benchmarks. Usage: Rscript peers.R METHOD FOLDER RUNS ITEMS FEATURES K
# Reads FOLDER/copies (float32, runs x items x features), writes FOLDER/labels and prints seconds.
given <- commandArgs(trailingOnly = TRUE)
folder <- given[2]
runs <- as.integer(given[3]); n <- as.integer(given[4]); d <- as.integer(given[5])
k <- as.integer(given[6])
file <- file(file.path(folder, "copies"), "rb")
read_copy <- function() matrix(readBin(file, "numeric", n * d, size = 4), n, d, byrow = TRUE)
set.seed(1)

if (given[1] == "clusterboot") {
  # The nearest job that fpc offers: jitter the data, and cluster it again with as many starts.
  data <- read_copy()
  invisible(cluster::pam(data, k))
  invisible(fpc::clusterboot(data, B = runs, bootmethod = "jitter", clustermethod = fpc::kmeansCBI,
                             k = k, runs = 5, count = FALSE))
} else {
  copies <- replicate(runs, read_copy(), simplify = FALSE)
  cluster <- switch(given[1],
    kmeans = function(x) kmeans(x, k, nstart = 5, iter.max = 300)$cluster,
    pam = function(x) { fit <- cluster::pam(x, k, keep.diss = FALSE); fit$id.med[fit$clustering] })
  # The copies are the same as the others get, but R pays for making noise too.
  run <- function(x) suppressWarnings(cluster(x + 0 * rnorm(n * d)))
  seconds <- system.time(labels <- lapply(copies, run))[["elapsed"]]
  writeBin(as.integer(unlist(labels) - 1), file.path(folder, "labels"))
  cat(seconds)
}
