"""The job that turns folders into a library."""
