"""Picture analysis, from arrays to arrays."""
