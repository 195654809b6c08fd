"""Compare pyc50 with a real R on random problems: python -m tests.r_reference.live --fits 3000 --trainings 300"""

import argparse
import sys
import warnings

from tests.r_reference import session, trainings, trials


def compare(seeds, make=trials.random_problem, differences=trials.differences):
    """The differences by seed, and the seeds on which R itself failed. pyc50 must still fit those."""
    found, r_failed = {}, []
    for seed in seeds:
        problem = make(seed)
        try:
            theirs = problem.answer()
        except session.RFailure:
            with warnings.catch_warnings(action="ignore", category=UserWarning):
                problem.fit().predict(problem.new)
            r_failed.append(seed)
            continue
        if differing := differences(problem, theirs):
            found[seed] = differing
    return found, r_failed


def main():
    kinds = {
        "fits": (),
        "ordered": (trials.ordered_problem,),
        "ordered_rules": (trials.ordered_rules_problem,),
        "trainings": (trainings.random_training, trainings.differences),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    for kind in kinds:
        parser.add_argument(f"--{kind.replace('_', '-')}", type=int, default=0)
    parser.add_argument("--first-seed", type=int, default=1000)
    options, failed = parser.parse_args(), False
    for kind, functions in kinds.items():
        if not (count := getattr(options, kind)):
            continue
        found, r_failed = compare(range(options.first_seed, options.first_seed + count), *functions)
        for seed, differing in found.items():
            print(f"seed {seed} differs in {', '.join(differing)}\n{next(iter(differing.values()))}")
        compared, failed = count - len(r_failed), failed or bool(found)
        print(f"{compared - len(found)} of {compared} {kind} agree with R; R itself failed on the seeds {r_failed}")
    return failed


if __name__ == "__main__":
    sys.exit(main())
