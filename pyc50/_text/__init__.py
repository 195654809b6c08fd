"""R's text, rendered from a fitted model on demand."""
