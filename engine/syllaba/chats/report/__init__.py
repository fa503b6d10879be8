"""The statistics as files: a page with charts, and a table for spreadsheets."""
