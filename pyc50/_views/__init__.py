"""Tables, pictures, explanations and SQL. Each reads a fitted model and nothing else."""
