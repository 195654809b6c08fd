"""Views: a `Fit` in, and a table, a picture or an explanation out.

Read `table` first: it lists the leaves or rules, in the words of `wording`. `explain` and `arithmetic` say why a row
gets its prediction, `measures` has importance, `party` numbers a tree's nodes for plots/, and `html` is for notebooks.
`tested` sets a model beside new rows, and report/ puts all of it on one page.
"""
