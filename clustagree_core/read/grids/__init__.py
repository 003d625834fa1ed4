"""Bytes -> rows of cells -> columns under their headings, whatever the file format."""
