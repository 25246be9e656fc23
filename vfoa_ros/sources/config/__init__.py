"""Scene files and parameter files."""
