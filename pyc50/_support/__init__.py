"""What every other package may use. It knows nothing of tables or models.

checks    on arguments, with `limits` on their sizes, and their `types`
caller    the user's variables, and warnings that point at the user's line
threads   how many a call uses; `progress` is its bar, and `memory` what it may still have
rng       R's random number generator
"""
