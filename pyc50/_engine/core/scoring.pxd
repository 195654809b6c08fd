from pyc50._engine.core.constants cimport FULL_VOTE


cdef inline double smoothed(double support, double share, double pseudo_count) noexcept nogil:
    # A class's share of `support` training cases, after one more case is added, `pseudo_count` of it in that class.
    # If the pseudo-counts of the classes do not add up to 1, the caller must scale the results so that they do.
    return (support * share + pseudo_count) / (support + 1)


cdef inline int rule_vote(double cover, double ok) noexcept nogil:
    # Laplace's estimate of a rule's accuracy, rounded. Negative weights can take it far outside the usual range.
    cdef double vote = FULL_VOTE * (ok + 1) / (cover + 2) + 0.5
    return <int>min(vote, 1e6) if vote > -1e6 else 0
