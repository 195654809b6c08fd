"""The data and the arithmetic that every step shares.

Read `structures` first: it has the plain arrays that go into the engine and come out of it. While it works, the engine
holds the training data as `cases`, and a model as a `tree` or a `ruleset`.

    partitioner, buckets    sending cases down a test, and dividing those that have no value for it; also `sides.hpp`
    r_order                 R's own swaps, for the few fits whose result depends on the order of cases
    scoring                 a leaf's smoothed confidence, and a rule's vote
    arithmetic, constants   C5.0's rounding, its measure of information, and its recurring numbers
    elementary              `exp` and `log` that give a saved model the same probabilities on any processor
    query                   the cases to be classified, and room for the answers
    thread_pool             threads and Ctrl-C, with `workers.hpp` and `failure.hpp`
    sorting, vector, pointers   the containers that kernels use without the GIL
"""
