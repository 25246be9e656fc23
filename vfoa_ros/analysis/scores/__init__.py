"""Scores against labels, and summaries of who looked at what."""
