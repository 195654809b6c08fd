"""Compare pyc50 with a real R on random problems: python -m tests.r_reference.live --fits 3000"""

import argparse
import sys

from tests.r_reference import session
from tests.r_reference.trials import differences, random_problem


def compare(seeds):
    """The differences by seed, and the seeds on which R itself failed. pyc50 must still fit those."""
    found, r_failed = {}, []
    for seed in seeds:
        problem = random_problem(seed)
        try:
            theirs = session.answer(problem)
        except session.RFailure:
            problem.fit().predict(problem.new)
            r_failed.append(seed)
            continue
        if differing := differences(problem, theirs):
            found[seed] = differing
    return found, r_failed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fits", type=int, default=200)
    parser.add_argument("--first-seed", type=int, default=1000)
    options = parser.parse_args()
    found, r_failed = compare(range(options.first_seed, options.first_seed + options.fits))
    for seed, differing in found.items():
        print(f"seed {seed} differs in {', '.join(differing)}\n{next(iter(differing.values()))}")
    compared = options.fits - len(r_failed)
    print(f"{compared - len(found)} of {compared} fits agree with R; R itself failed on {len(r_failed)}: {r_failed}")
    return bool(found)


if __name__ == "__main__":
    sys.exit(main())
