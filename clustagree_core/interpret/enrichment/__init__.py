"""What the clusters' genes do: enrichment in gene sets, and hypotheses for unknown genes."""
