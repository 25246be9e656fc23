"""Training the head pose networks."""
