"""Fitted dictionaries and projections."""
