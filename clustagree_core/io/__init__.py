"""Reading files and data frames: bytes -> text -> Grid -> Sheet -> Table or Labelling."""
