"""What particular kinds of file mean: tables, labels and gene lists."""
