"""Rules: a pruned tree and its cases in, a ruleset out.

Read `candidates` first. It makes a rule of the path to each node, from which `simplify` drops needless conditions.
`selection` then chooses among the candidates. Both weigh errors against the length of a rule in bits, from `coding`.
Both hold sets of cases as `bitsets`, which `counters.hpp` counts and `weighing.hpp` weighs. `votes` keeps track of what
each candidate would change.
"""
