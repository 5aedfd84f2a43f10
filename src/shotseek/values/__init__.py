"""The typed values that cross layers."""
