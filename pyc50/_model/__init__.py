"""A fitted model as data, and prediction from it. It knows nothing of the training rows.

Read `fit` first: a `Fit` is all that is kept.

    predict      the one way from a table to classes and probabilities
    calibration  the last stage that every caller shares, with `decision`
    rulesets     a ruleset made of given rules
    costs        the cost matrix, as it was given and as the engine takes it
    scoring      how counts become a probability or a lift, with the pseudo-counts that `smoothing` chooses
    layout       which nodes are shown, in what order and under what numbers
    cuts         a threshold as a number or a date of its column
    figures      numbers as the report rounds them
    soundness    checking a model that came from a file
"""
