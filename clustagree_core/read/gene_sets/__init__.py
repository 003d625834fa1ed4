"""Gene sets, from the kinds of file that hold them."""
