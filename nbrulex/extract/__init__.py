"""Takes the user's model and table, runs an engine, and returns an explanation."""
