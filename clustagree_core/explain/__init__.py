"""Why clusterings differ, and which groups hold: numbers, and the plain text that tells them."""
