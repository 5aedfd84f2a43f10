"""From a video to its shots, moments and stored pictures."""
