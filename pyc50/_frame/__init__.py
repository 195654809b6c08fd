"""Encoding: a formula or predictors and a table in, and a `Schema` with the engine's arrays out. It knows no trees.

Read `observations` first, which finds a fit's columns, and then `training`. `declare` makes the `schema` that a model
remembers, and `matching` and `encode` read new rows by it. `gathering` first compacts a table that is not in memory.
"""
