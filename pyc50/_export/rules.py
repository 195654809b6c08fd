"""A ruleset in SQL: a named condition for each rule, and then the votes of those that hold."""

from pyc50._engine.core.structures import FlatRules
from pyc50._export.dialects import joined
from pyc50._export.levels import case_sql
from pyc50._export.verdicts import Verdict, Writer
from pyc50._model.layout import rules_of

MOST_RULES = 500  # In one stage.


def rules_verdict(writer: Writer, ruleset: FlatRules, prefix: str) -> Verdict:
    """As in `rule_match`, each class weighs its most specific rule against its share of the votes."""
    define, classes = writer.stages.define, range(len(writer.classes))
    rules = dict(enumerate(rules_of(ruleset, writer.schema), 1))
    by_specificity = sorted(rules, key=lambda number: (rules[number][0].cover, -rules[number][0].vote))
    matches, votes, specific = "0", ["0" for _ in classes], ["NULL" for _ in classes]
    for start in range(0, len(rules), MOST_RULES):
        numbers = by_specificity[start : start + MOST_RULES]
        if start:
            writer.stages.close()
        holds = {
            n: define("rules", f"{prefix}rule_{n}", f"({joined('AND', list(map(writer.condition, rules[n][1])))})")
            for n in sorted(numbers)
        }
        matches = define("votes", f"{prefix}matches", _added(matches, [(name, "1") for name in holds.values()]))
        for c in {rules[n][0].label for n in numbers}:
            own = [(holds[n], str(rules[n][0].vote)) for n in numbers if rules[n][0].label == c]
            votes[c] = define("votes", f"{prefix}votes_{c + 1}", _added(votes[c], own))
            first = case_sql(own) if specific[c] == "NULL" else f"COALESCE({specific[c]}, {case_sql(own)})"
            specific[c] = define("votes", f"{prefix}most_specific_{c + 1}", first)

    label = define("verdicts", f"{prefix}verdict", writer.winner(prefix, votes, ruleset.default))
    scores = []
    for c in classes:
        vote = f"{writer.dialect.double(specific[c])} / 1000"
        share = f"{writer.dialect.double(votes[c])} / (1000 * {matches})"
        # The winner takes the greater of the two, and any other class the less.
        whens = [(f"{votes[c]} = 0", "0e0"), (f"({vote} > {share}) = ({label} = {writer.classes[c]})", vote)]
        scores.append("0e0" if votes[c] == "0" else define("scores", f"{prefix}score_{c + 1}", case_sql(whens, share)))
    confidences = [f"CASE WHEN {matches} = 0 THEN 0.5e0 ELSE {score} END" for score in scores]
    return Verdict(label, confidences, scores, f"NULLIF({writer.dialect.double(joined('+', scores))}, 0)")


def _added(total: str, amounts: list[tuple[str, str]]) -> str:
    return joined("+", [total] * (total != "0") + [case_sql([pair], "0") for pair in amounts])
