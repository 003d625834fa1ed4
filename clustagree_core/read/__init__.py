"""Files, data frames, arrays and AnnData -> `Inputs`."""
