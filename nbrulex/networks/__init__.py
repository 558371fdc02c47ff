"""Knowledge-based networks: from rules, through training, and back to rules."""
