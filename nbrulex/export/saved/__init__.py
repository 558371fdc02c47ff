"""Explanations as JSON files. docs/exports.md describes the format."""
