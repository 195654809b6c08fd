"""A fitted model as data, and prediction from it. It knows nothing of the training rows.

Read `fit` first: a `Fit` is all that is kept. How it scores is up to its kind, in kinds/.

    predict           the one way from a table to classes and probabilities
    calibration       the last stage that every kind shares, with `decision`
    contributions     how far each predictor moves a probability
    control, costs    the options of a fit
    tally             the training rows beside each leaf or rule
    rulesets          a ruleset made of given rules
    scoring           how counts become a probability or a lift, with the pseudo-counts that `smoothing` chooses
    layout            which nodes are shown, in what order and under what numbers
    cuts              a threshold as a number or a date of its column
    single_precision  numbers as the report rounds them
    soundness         checking a model that came from a file
"""
