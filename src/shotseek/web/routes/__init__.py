"""The HTTP interface, one module for each view. Routes parse, call `Library`, and answer."""
