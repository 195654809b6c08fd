"""A fitted model as data, and prediction from it. It knows nothing of the training rows."""
