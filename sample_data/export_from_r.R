# Writes the examples that come from R packages. Run from this folder: Rscript export_from_r.R
# On Debian: apt-get install r-cran-kohonen r-bioc-multtest

data(yeast, package = "kohonen")
cell_cycle <- data.frame(orf = rownames(yeast$alpha), yeast$alpha, phase = yeast$class)
colnames(cell_cycle) <- sub("^alpha([0-9]+)$", "\\1min", colnames(cell_cycle))
write.csv(cell_cycle, "spellman_cell_cycle.csv", row.names = FALSE, quote = FALSE, na = "")

data(golub, package = "multtest")
patients <- sprintf("patient%02d", seq_along(golub.cl))
leukaemia <- data.frame(probe = golub.gnames[, 3], `colnames<-`(golub, patients))
write.csv(leukaemia, "golub_leukaemia.csv", row.names = FALSE, quote = FALSE)
classes <- data.frame(sample = patients, diagnosis = c("ALL", "AML")[golub.cl + 1])
write.csv(classes, "golub_diagnosis.csv", row.names = FALSE, quote = FALSE)
