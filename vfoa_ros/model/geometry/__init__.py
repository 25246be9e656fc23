"""Who and what is there, and where each head sees the rest."""
