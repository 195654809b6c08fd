"""Assessment: a learner and a table in, and figures from rows that it has not seen out.

Read `assessment` first. It makes a `task` of the learner and the table, divides the rows into `folds`, has `grid` fit
and test each as a `resample`, through `jobs`, and scores them with `_metrics`. `tuning` does the same for many points,
and `selection` picks one. `r.train` is built on the same parts, and on `preprocess`. `splits` has the forms in which
caret and rsample hold folds.
"""
