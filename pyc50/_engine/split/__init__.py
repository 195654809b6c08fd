"""The best test at one node: its cases in (`node.pxd`), and a predictor with its threshold or groups of levels out.

Read `cut_score` and `categories` first, which say how tests are scored. `splitter` asks each predictor for its best
test, and then `choice` picks one of them.

    cut_score             how a threshold is scored
    cut_search            finding the best one quickly. Three scans offer it the possible cuts:
      sorted_thresholds     for a predictor with many values, from `sorted_lists`, skipping `segments` that cannot win
      binned_thresholds     for one with few values, from `histograms`, which are often found by `subtraction`
      resorted_thresholds   for the few fits that need R's order of cases
    categories            a branch for each level, or a cut between ordered levels
    groups                merging unordered levels into groups
"""
