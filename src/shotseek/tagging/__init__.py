"""The jobs that learn tags from labels and apply them."""
