"""R's text: a `Fit` in, and the strings that R's C50 would have made out.

Read `report` first: it is what `summary` prints, from `drawing` and `evaluation`. `overview` is what `print` shows, and
`model_text` has the strings in which R keeps a model. `console` formats numbers and matrices as R's console does.
"""
