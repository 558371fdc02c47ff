"""What users hold: a tree, a rule set or a theory, with its exports."""
