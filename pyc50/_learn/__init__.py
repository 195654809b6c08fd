"""The learners: a user's arguments in, a `Model` out. Each checks them, encodes the table and calls the engine.

Read `c50` first. `classic` has ID3 and C4.5, and `prune` cuts back a fitted tree.
"""
