# %% [markdown]
# # From a raw file to a decision and its reasons
#
# A lender has a file of past loans, of which few went bad. This page takes it to a model that says which applicants to
# decline, as a query for the database, and says why one was declined.
#
# The file here is made from `credit_data`, with most of the bad loans dropped, and saved as a spreadsheet might.

# %%
import io
import sqlite3
from contextlib import closing

from pyc50 import C5_0, data, evaluate, plot_contributions, r, read_data

credit = data("credit_data")
credit = credit[(credit["Status"] == "good") | (credit.index % 4 == 0)]
saved = credit.assign(Amount=credit["Amount"].map("${:,}".format)).to_csv(index=False, na_rep="NA")
file = io.StringIO(f"Loans to date\n\n{saved}")

loans = read_data(file)
old, held, new = loans.iloc[:2000], loans.iloc[2000:2750], loans.iloc[2750:]
print(loans["Amount"].head(3).tolist(), loans["Status"].value_counts().to_dict())

# %% [markdown]
# ## A model that finds the rare class
#
# With so few bad loans, calling them all good is hard to beat for accuracy. Class weights make the trees look for the
# bad ones, and calibration returns the probabilities to their true rate.

# %%
model = C5_0("Status ~ .", old, trials=30, class_weight="balanced", calibrate=True, control={"minCases": 20})
costs = r.matrix([0, 8, 1, 0], 2, dimnames=[["bad", "good"]] * 2)
judged = evaluate(model, held, costs=costs)
print(f"AUC {judged.auc:.2f}, mean probability of bad {judged.predictions['prob_bad'].mean():.2f}")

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
# The query has the trees, the calibration and the threshold, so it gives the same classes.

# %%
with closing(sqlite3.connect(":memory:")) as database:
    new.to_sql("applicants", database, index_label="id")
    scored = database.execute(policy.to_sql("applicants", "sqlite", keep=["id"])).fetchall()
print([row[1] for row in scored] == policy.predict(new).tolist())

# %% [markdown]
# ## Why was this applicant declined?

# %%
applicant = new[policy.predict(new) == "bad"].iloc[[0]]
print(policy.reasons(applicant).filter(like="reason").iloc[0].tolist())
plot_contributions(policy, applicant)
