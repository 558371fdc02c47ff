"""The algorithms that grow trees."""
