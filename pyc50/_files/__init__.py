"""Models in files: our own JSON, and R's RDS."""
