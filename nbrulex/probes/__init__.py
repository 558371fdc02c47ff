"""Questions that are put to the model itself, with no tree between."""
