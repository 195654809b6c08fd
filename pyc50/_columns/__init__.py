"""Tables and columns as callers have them, and R's view of their values. It knows nothing of formulas or models.

Read `tables` first: it takes pandas, Polars, Arrow and NumPy alike. `labels` spells and sorts levels as R does, and
`numbers` turns numbers and dates into single precision.
"""
