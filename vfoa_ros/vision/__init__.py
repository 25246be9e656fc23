"""From images to tracked head poses. Nothing here recognises or stores a face."""
