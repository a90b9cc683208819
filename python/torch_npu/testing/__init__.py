"""Help for testing operators."""
