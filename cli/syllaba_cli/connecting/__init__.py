"""Connects other programs' agents to Syllaba: their settings, their hooks, and the desktop extension."""
