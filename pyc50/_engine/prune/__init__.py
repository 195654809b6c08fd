"""Pruning: a grown tree and its cases in, a smaller tree out. The steps, in order, are:

local_pruning     read this first: from the leaves up, keep each test, make it a leaf, or raise its largest branch.
                  It is started by `parallel`, and compares three estimates of errors:
  error_estimate    that of a leaf
  descent           that of a test, from those of its branches
  branch_errors     that of its largest branch, given all its cases
global_pruning    remove the tests that save fewest errors; or, with costs, give each node its cheapest class
  misclassified     the errors from which that starts, if values are missing
tidy              merge branches that say the same, and move thresholds to values in the data
soft_thresholds   with `fuzzyThreshold`, give each threshold a range in which both branches count
"""
