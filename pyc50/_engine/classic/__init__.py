"""C5.0's ancestors: cases in, and the same kind of tree out. Nothing in C5.0 calls them.

Read `grow` first. It grows an ID3 or C4.5 tree by the measures of `gain`, and `pessimistic` is C4.5's pruning.
`post_pruning` has the five methods of `pyc50.prune`, which need only a finished tree.
"""
