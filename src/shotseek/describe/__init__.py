"""From stored pictures to channels."""
