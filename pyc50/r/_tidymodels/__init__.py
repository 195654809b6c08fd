"""tidymodels for the C5.0 engine: `models` and `workflows`, tune's `resampling` and `results`, and `metrics`.

It is a thin layer on `_assess`.
"""
