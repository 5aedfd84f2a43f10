"""Processes that may hang or crash without harming their caller."""
