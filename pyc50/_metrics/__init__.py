"""Metrics: predictions and true classes in, and figures and curves out. Read `performance` first.

A figure comes from counts `by_class`, from counts `by_threshold`, or is one of the `means` over the rows. `evaluate`,
the report, `tune` and R's packages all take their formulas from those three, and keep only their own conventions.
"""
