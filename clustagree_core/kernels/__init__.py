"""Compiled inner loops. They release the GIL, so threads can share the cores."""
