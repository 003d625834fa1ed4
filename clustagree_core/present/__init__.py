"""An analysis in sentences, tables and figures, for the pages, the report and the command."""
