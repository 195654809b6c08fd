"""A plan as an ONNX model. Read `model` first.

`inputs` reads the columns, and `terms` computes the predictors from them, with `arithmetic`. `trees` and `rules` score
those, each through a `forest` of ONNX's own trees. All of them add their nodes to a `graph`.
"""
