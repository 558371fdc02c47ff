"""Revising a theory's rules directly, with no network."""
