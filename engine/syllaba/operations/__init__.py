"""The catalogue of operations and its one executor."""
