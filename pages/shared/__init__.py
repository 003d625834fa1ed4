"""State and widgets that the pages share."""
