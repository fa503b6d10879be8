"""The checks that look beyond one element's own fields. They also meet elements that break their schema."""
