"""The refined method. `method.py` has its stages, and `tuning.py` its constants."""
