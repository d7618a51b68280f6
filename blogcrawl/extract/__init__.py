"""Turns pages and feeds into posts. Nothing here does I/O, bar reading its own data files."""
