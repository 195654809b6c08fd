"""Metrics: predictions and true classes in, and figures and curves out. Read `outcomes` first.

`evaluate`, the report, `cross_validate`, `tune` and `r.train` all take their formulas from `figures`.
"""
