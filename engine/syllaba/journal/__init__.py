"""The history of a course folder: lock, store, durable commit, direct edits and batches."""
