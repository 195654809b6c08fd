"""The binomial distribution, for the interval and the test of an accuracy. A count may be fractional."""

from pyc50._engine.core.structures import Doubles


def chance_of_at_least(successes: float, trials: float, rate: float) -> float:
    from scipy.special import betainc

    if successes < rate * trials:  # By the lesser tail, so that a certainty is exactly 1.
        if successes:
            return 1 - float(betainc(trials - successes + 1, successes, 1 - rate))
        return 1.0
    if successes:
        return float(betainc(successes, trials - successes + 1, rate))
    return 1.0


def interval_for_rate(successes: float, trials: float) -> tuple[float, float]:
    """Clopper and Pearson's 95% interval."""
    from scipy.special import betaincinv

    failures = trials - successes
    lower = float(betaincinv(successes, failures + 1, 0.025)) if successes > 0 else 0.0
    return lower, float(betaincinv(successes + 1, failures, 0.975)) if failures > 0 else 1.0


def interval_for_groups(successes: Doubles, trials: Doubles, rows: float) -> tuple[float, float]:
    """Korn and Graubard's: that for as many independent rows, at most `rows`, as would vary as these groups do."""
    from scipy.special import ndtri, stdtrit

    count = len(trials)
    rate = float(successes.sum() / trials.sum())
    if count == 1 or not 0 < rate < 1:  # Nothing shows how the groups vary, so each counts as one row.
        return interval_for_rate(rate * count, count)
    variance = count / (count - 1) * (((successes - rate * trials) / trials.sum()) ** 2).sum()
    effective = rate * (1 - rate) / max(variance, 1e-300) * (ndtri(0.975) / stdtrit(count - 1, 0.975)) ** 2
    rows = min(rows, float(effective))
    return interval_for_rate(rate * rows, rows)
