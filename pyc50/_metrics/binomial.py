"""The binomial distribution, for the interval and the test of an accuracy. A count may be fractional."""


def chance_of_at_least(successes: float, trials: float, rate: float) -> float:
    from scipy.special import betainc

    if successes < rate * trials:  # By the lesser tail, so that a certainty is exactly 1.
        return 1 - float(betainc(trials - successes + 1, successes, 1 - rate)) if successes else 1.0
    return float(betainc(successes, trials - successes + 1, rate)) if successes else 1.0


def interval_for_rate(successes: float, trials: float) -> tuple[float, float]:
    """Clopper and Pearson's 95% interval."""
    from scipy.special import betaincinv

    failures = trials - successes
    lower = float(betaincinv(successes, failures + 1, 0.025)) if successes > 0 else 0.0
    return lower, float(betaincinv(successes + 1, failures, 0.975)) if failures > 0 else 1.0
