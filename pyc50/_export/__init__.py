"""Exports: a `Fit` in, and a model that runs without Python out.

Read `plan` first: it says what any export must do. `tree_plan` is its part for a tree.
Each folder then spells the plan in one language, and never looks at the `Fit`.
"""
