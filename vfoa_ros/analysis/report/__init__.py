"""Scores as people and scripts read them: tables, JSON and one HTML page."""
