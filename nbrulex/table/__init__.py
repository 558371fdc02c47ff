"""The user's frames, as the arrays that the engines work on."""
