"""Tables and columns as callers have them, and R's view of their values. It knows nothing of formulas or models.

Read `tables` first; `source` says where one came from. `levels` is the one matching of labels.
"""
