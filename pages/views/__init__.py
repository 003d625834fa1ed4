"""The views that a page switches between. Each is drawn only while it is chosen."""
