"""The researcher's tools: simulate, score, tune, draw and report."""
