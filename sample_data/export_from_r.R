# Writes the examples that come from R packages. Run from this folder: Rscript export_from_r.R
# On Debian: apt-get install r-cran-kohonen

data(yeast, package = "kohonen")
cell_cycle <- data.frame(orf = rownames(yeast$alpha), yeast$alpha, phase = yeast$class)
colnames(cell_cycle) <- sub("^alpha([0-9]+)$", "\\1min", colnames(cell_cycle))
write.csv(cell_cycle, "spellman_cell_cycle.csv", row.names = FALSE, quote = FALSE, na = "")
