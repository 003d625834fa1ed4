"""One file that holds a whole analysis. docs/saved-files.md describes the format."""
