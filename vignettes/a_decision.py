# %% [markdown]
# # From a raw file to a decision and its reasons
#
# A lender has a file of past loans, of which few went bad. This page takes it to a scorecard that a committee can read,
# which says whom to decline, runs as a query in the database, and gives the reasons for a letter.
#
# The file here is made from `credit_data`, with most of the bad loans dropped, and saved as a spreadsheet might.

# %%
import io
import sqlite3
from contextlib import closing

from pyc50 import C5_0, data, evaluate, plot_contributions, r, read_data, scorecard

credit = data("credit_data")
credit = credit[(credit["Status"] == "good") | (credit.index % 4 == 0)]
saved = credit.assign(Amount=credit["Amount"].map("${:,}".format)).to_csv(index=False, na_rep="NA")
file = io.StringIO(f"Loans to date\n\n{saved}")

loans = read_data(file)
old, held, new = loans.iloc[:2000], loans.iloc[2000:2750], loans.iloc[2750:]
print(loans["Amount"].head(3).tolist(), loans["Status"].value_counts().to_dict())

# %% [markdown]
# ## A card of twelve rules
#
# Each rule is worth some points for the rarer class. The lender's policy says that more income or more years in a job
# may never count against an applicant, which `monotone` guarantees.

# %%
model = scorecard("Status ~ .", old, size=12, max_conditions=2, monotone={"Income": "good", "Seniority": "good"})
print(model)

# %% [markdown]
# ## What does it give up?
#
# Set it beside a boosted model, which nobody could read, on rows that neither has seen.

# %%
boosted = C5_0("Status ~ .", old, trials=30, class_weight="balanced", calibrate=True, control={"minCases": 20})
costs = r.matrix([0, 8, 1, 0], 2, dimnames=[["bad", "good"]] * 2)
judged = evaluate(model, held, costs=costs)
print(f"AUC of the card {judged.auc:.2f}, and of 30 trees {evaluate(boosted, held).auc:.2f}")

# %% [markdown]
# ## A threshold
#
# A missed bad loan costs 8 times as much as a declined good one. `with_decision(costs)` would act on that directly. A
# threshold is easier to explain, so take the one of least cost on the held-out rows, and check it on yet others.

# %%
best = judged.thresholds().nsmallest(1, "cost")["threshold"].item()
policy = model.with_decision(threshold={"bad": round(best, 2)})
print(f"threshold {best:.2f}")
for name, each in {"the likelier class": model, "the threshold": policy}.items():
    result = evaluate(each, new, costs=costs)
    print(f"{name}: cost {result.cost:.2f}, recall of bad {result.by_class.loc['bad', 'recall']:.2f}")

# %% [markdown]
# ## The same decision in the database
#
# The query has the rules, their points and the threshold, so it gives the same classes.

# %%
with closing(sqlite3.connect(":memory:")) as database:
    new.to_sql("applicants", database, index_label="id")
    scored = database.execute(policy.to_sql("applicants", "sqlite", keep=["id"])).fetchall()
print([row[1] for row in scored] == policy.predict(new).tolist())

# %% [markdown]
# ## Why was this applicant declined?
#
# `explain` shows the sum. Each reason names the limit that the applicant crossed.

# %%
applicant = new[policy.predict(new) == "bad"].iloc[[0]]
print(policy.explain(applicant))
print(policy.reasons(applicant).filter(like="reason").iloc[0].tolist())
plot_contributions(policy, applicant)
