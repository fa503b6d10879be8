"""Chats' transcripts, refusals and detours, and the statistics drawn from them."""
