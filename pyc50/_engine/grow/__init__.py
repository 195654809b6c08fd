"""Growing a tree: weighted cases in, an unpruned tree out.

Read `grower` first. It makes one node at a time, with the test that split/ chooses. `parallel` is the way in, and gives
small subtrees to other threads where that cannot change the tree.
"""
