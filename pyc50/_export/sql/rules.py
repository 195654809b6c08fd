"""Rules in SQL: a named condition for each, and then the votes or the points of those that hold."""

from collections.abc import Iterator, Sequence

from pyc50._export.plan import PlannedRule, PointsPlan, RulesetPlan
from pyc50._export.sql.dialects import joined
from pyc50._export.sql.levels import case_sql
from pyc50._export.sql.scores import Scores, Writer
from pyc50._export.sql.stages import Chain
from pyc50._fitted.kinds.points import DOUBLING

MOST_RULES = 500  # In one stage.


def ruleset_scores(writer: Writer, plan: RulesetPlan, prefix: str) -> Scores:
    classes = range(len(writer.classes))
    matches = "0"
    votes = ["0" for _ in classes]
    specific = ["NULL" for _ in classes]
    for holds in _named_rules(writer, plan.rules, prefix):
        chain = Chain(writer.stages, "votes", [*holds.values(), matches, *votes, *specific])
        in_order = sorted(holds, key=lambda rule: rule.number)
        matches = chain.add(f"{prefix}matches", _added(matches, [(holds[rule], "1") for rule in in_order]))
        for c in {rule.label for rule in holds}:
            own = [(name, str(rule.worth)) for rule, name in holds.items() if rule.label == c]
            votes[c] = chain.add(f"{prefix}votes_{c + 1}", _added(votes[c], own))
            first = case_sql(own)
            if specific[c] != "NULL":
                first = f"COALESCE({specific[c]}, {first})"
            specific[c] = chain.add(f"{prefix}most_specific_{c + 1}", first)

    label = writer.stages.define("classes", f"{prefix}class", *writer.winner(prefix, votes, plan.default))
    chain = Chain(writer.stages, "scores", [label, matches, *votes, *specific])
    scores = ["0e0" for _ in classes]
    for c in sorted({rule.label for rule in plan.rules}):
        vote = f"{writer.dialect.double(specific[c])} / 1000"
        share = f"{writer.dialect.double(votes[c])} / (1000 * {matches})"
        whens = [(f"{votes[c]} = 0", "0e0"), (f"({vote} > {share}) = ({label} = {writer.classes[c]})", vote)]
        scores[c] = chain.add(f"{prefix}score_{c + 1}", case_sql(whens, share))
    return Scores(
        label=label,
        confidences=[f"CASE WHEN {matches} = 0 THEN 0.5e0 ELSE {score} END" for score in scores],
        amounts=scores,
        total=f"NULLIF({writer.dialect.double(joined('+', scores))}, 0)",
        needs=[label, matches, *scores],
        may_have_no_total=True,
    )


def points_scores(writer: Writer, plan: PointsPlan) -> Scores:
    points = list(map(str, plan.bases))
    for holds in _named_rules(writer, plan.rules, ""):
        chain = Chain(writer.stages, "points", [*holds.values(), *points])
        for c in sorted({rule.label for rule in holds}):
            own = [(name, str(rule.worth)) for rule, name in holds.items() if rule.label == c]
            points[c] = chain.add(f"points_{c + 1}", _added(points[c], own))
    label, needs = writer.winner("", points, 0)
    chain = Chain(writer.stages, "odds", needs)
    best = needs[-1]
    odds = []
    for c, total in enumerate(points, 1):
        doublings = f"{writer.dialect.double(f'{total} - {best}')} / {DOUBLING}"
        least = writer.dialect.greatest([doublings, "-900"])  # PostgreSQL stops at an underflow.
        odds.append(chain.add(f"odds_{c}", f"POWER({writer.dialect.double('2')}, {least})"))
    return Scores(label, [], odds, joined("+", odds), chain.columns)


def _named_rules(writer: Writer, rules: Sequence[PlannedRule], prefix: str) -> Iterator[dict[PlannedRule, str]]:
    """For as many at a time as a stage can hold, the column that says whether each holds."""
    for start in range(0, len(rules), MOST_RULES):
        some = rules[start : start + MOST_RULES]
        if start:
            writer.stages.close()
        chain = writer.chain_for("rules", (test for rule in some for test in rule.tests))
        holds = dict.fromkeys(some, "")
        for rule in sorted(some, key=lambda rule: rule.number):
            conditions = joined("AND", list(map(writer.condition, rule.tests)))
            holds[rule] = chain.add(f"{prefix}rule_{rule.number}", f"({conditions})")
        yield holds


def _added(total: str, amounts: list[tuple[str, str]]) -> str:
    terms = [case_sql([pair], "0") for pair in amounts]
    if total != "0":
        terms.insert(0, total)
    return joined("+", terms)
