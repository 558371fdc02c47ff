"""Instances, and drawing queries to ask the model."""
