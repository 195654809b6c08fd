"""Scorecards: a few rules, each worth some points for a class. It is no part of C5.0.

Read `search` first. It adds the rule that gains most, fits all the `points` again, and then tries to better each rule.

    bins         the cases, with each predictor cut into a few bins, and the conditions on those
    candidates   the rules that are worth a closer look, from `histograms` of what the card so far gets wrong
"""
