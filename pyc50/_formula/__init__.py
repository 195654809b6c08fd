"""Formulas: text and a table in, and an expression for the outcome and for each predictor out.

Read `terms` first. It splits the text with `tokens`, and has `variables` turn each term into the data of `expressions`.
Once its `transforms` have learnt from the training rows, that can be saved, and evaluated on new rows with the closed
set of `functions`, with R's `factors` and `intervals`. `named_columns` interprets text for them, and `places`
points an error at its cause. For a model matrix, `expansion` multiplies out the terms, and `design`
codes their factors as numbers.
"""
