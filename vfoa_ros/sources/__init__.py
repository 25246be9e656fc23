"""Files and messages in, the model's scenes, settings, observations and recordings out."""
