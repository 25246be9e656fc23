"""Fitting settings to labelled recordings."""
