"""Assessment: a learner and a table in, and figures from rows that it has not seen out.

Read `assessment` first. It divides the rows with `folds`, fits each part through a `study`, and scores them with
`_metrics`. `tuning` does the same for each point of a grid, and `selection` picks one. `r.train` is built on the same
parts, and on `preprocess`.
"""
