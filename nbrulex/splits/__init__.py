"""Counting on packed bits, candidate conditions, and the m-of-n search."""
