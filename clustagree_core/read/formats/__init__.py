"""What particular kinds of file mean: tables, labels, gene lists and gene sets."""
