"""Results as Plotly figures. Large data is summarised, never sent point by point."""
