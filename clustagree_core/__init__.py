"""Judge whether two clusterings differ by more than measurement noise."""

__version__ = "0.1.0"
