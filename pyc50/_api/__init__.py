"""The model as users hold it: a `Fit` in, and pandas objects, text and figures out.

Read `model` first. `functions` has R's functions of a model, and `prediction` what the ways to predict share.
`reading` is `read_data`.
"""
