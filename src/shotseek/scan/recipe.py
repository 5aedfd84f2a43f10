"""The version of scanning, apart from its code so that checking it loads no decoder."""

RECIPE = "scan-2"
"""Change it when the same file would give other moments, pictures or signatures."""
