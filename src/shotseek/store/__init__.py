"""A library on disk: the catalogue, its arrays, and what people decided."""
