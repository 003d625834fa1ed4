"""Questions that take many analyses: which K, which methods, how much noise."""
