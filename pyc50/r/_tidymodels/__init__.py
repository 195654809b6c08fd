"""tidymodels for the C5.0 engine: parsnip's `models`, tune's `resampling` and yardstick's `metrics`.

It is a thin layer on `_assess`.
"""
