"""The Prolog-like notation for theories: reading it and writing it."""
