cdef struct Ranking:      # the classes with most votes for a case, and their votes; -1 and 0 for none
    int top
    int top_votes
    int second
    int second_votes

cdef struct CandidateState:        # a candidate rule, as the selection sees it
    int label
    int vote
    int selected
    float effect           # the change in errors from flipping it in or out
