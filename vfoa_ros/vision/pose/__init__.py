"""Estimating where a head is and which way it points."""
