"""Files and messages in, the model's scenes, settings, frames and recordings out."""
