"""Encoding: a formula or predictors and a table in, and a `Schema` with the engine's arrays out. It knows no trees.

Read `observations` first, which finds a fit's columns, and then `training`. `encode` turns each column into numbers, by
the `schema` that a model remembers, and so serves `predict` too. `costs` and `weights` read those arguments.
"""
