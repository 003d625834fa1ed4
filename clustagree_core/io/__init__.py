"""Reading files and data frames: bytes -> Grid -> Sheet -> Table or Labelling."""
