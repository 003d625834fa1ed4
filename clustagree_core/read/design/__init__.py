"""The experiment behind the columns, from their names or from a sample sheet."""
