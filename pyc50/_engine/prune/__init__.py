"""Pruning: a grown tree and its cases in, a smaller tree out. The steps, in order, are:

local_pruning     read this first: from the leaves up, keep each test, make it a leaf, or raise its largest branch.
                  It compares the figures of `error_estimate`, and is started by `parallel`
global_pruning    remove the tests that save fewest errors; or, with costs, give each node its cheapest class
tidy              merge branches that say the same, and move thresholds to values in the data
soft_thresholds   with `fuzzyThreshold`, give each threshold a range in which both branches count
"""
