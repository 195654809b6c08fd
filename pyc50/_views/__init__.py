"""Views: a `Fit` in, and a table, a picture or an explanation out.

Read kinds/ first: it has all that differs between the kinds of model, and the other modules ask it.

    table, wording   the leaves or rules, and their conditions in words; `edited_rules` reads those back
    explain          why a row gets its prediction, in the sums of `arithmetic`
    reasons          contributions, as a table and in words
    measures         importance
    party            a tree with numbered nodes
    labelled_rows    a model beside new rows
    html, report/    a model in a notebook, and on one page
"""
