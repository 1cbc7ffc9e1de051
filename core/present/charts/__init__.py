"""Plotly figures. They leave text, grid and background colours to the theme around them."""
