"""Encoding: a formula or predictors and a table in, and a `Schema` with the engine's arrays out. It knows no trees.

Read `training` first, for a fit. `encode` turns each column into numbers, by the `schema` that a model remembers, and
so serves `predict` too. `costs` reads a cost matrix.
"""
