"""An explanation as one SQL expression."""
