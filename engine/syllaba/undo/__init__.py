"""Undo: takes back some changes from the course as it is now, by element key and field."""
