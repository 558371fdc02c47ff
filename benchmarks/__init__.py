"""Measurements of fidelity and speed. Run each as `python -m benchmarks.NAME`."""
