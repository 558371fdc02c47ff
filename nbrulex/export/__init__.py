"""Trees and rule sets as text, pictures, code and files."""
