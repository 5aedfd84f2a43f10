"""The job that finds where a still or an edit came from."""
