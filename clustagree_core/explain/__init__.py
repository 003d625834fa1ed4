"""An analysis in sentences and tables, for the pages, the report and the command."""
