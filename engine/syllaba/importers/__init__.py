"""Other people's formats, read into lessons that become sections of a course."""
