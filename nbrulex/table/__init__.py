"""The user's frames and models, as the arrays and class codes that the engines work on."""
