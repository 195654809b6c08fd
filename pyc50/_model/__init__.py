"""The model as users hold it: a `Fit` in, and pandas objects, text and figures out.

Read `model` first. `functions`, `plots` and `evaluation` have the functions of a model, and `protocols` the other
things that those take.
"""
