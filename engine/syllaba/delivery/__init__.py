"""Takes a snapshot of a course, and writes what `syllaba.render` makes of it where learners can get it."""
