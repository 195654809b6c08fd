"""Classifying: a table of cases and a model's trees or rulesets in, classes and their scores out.

Read `batch` first. It puts the cases to each classifier, and counts the votes of a boosted model.

    tree_walk    following cases down a tree to their leaves
    rule_match   finding the rules that they satisfy
    shapley      each predictor's part in a tree's answer
    rounding     the model as R's `predict` has it, with fewer digits
    evaluate     counting errors, for the report
"""
