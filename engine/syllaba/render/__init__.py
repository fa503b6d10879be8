"""Turns a course into the player's files. It writes nothing: `syllaba.delivery` does."""
