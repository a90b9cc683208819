"""Help for building extensions."""
