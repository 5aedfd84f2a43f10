"""Find shots by words, pictures or objects, and learn which moments earn a tag."""
