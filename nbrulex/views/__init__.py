"""What the explorer is sent, in a notebook or in a page of its own."""
