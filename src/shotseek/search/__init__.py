"""The job that ranks moments for a query."""
