# %% [markdown]
# # From ID3 to C5.0
#
# Three of Quinlan's learners, and five ways to prune a tree, compared on the same folds of the same credit data.

# %%
import pandas as pd

from pyc50 import C4_5, C5_0, ID3, C4_5Control, cross_validate, data, gains, predict, prune, r

credit = data("credit_data")
print(gains("Status ~ .", credit).sort_values("gain", ascending=False).head().round(3).to_string())

# %% [markdown]
# ID3 would split on the greatest gain, and C4.5 on the greatest gain ratio among the tests with at least average gain.
#
# ## The learners
#
# ID3 takes neither numbers nor missing values. To give all three one table, cut each number into thirds and drop the
# incomplete rows.

# %%
binned = r.na_omit(credit)
for name in binned.select_dtypes("number"):
    binned[name] = pd.qcut(binned[name].astype(float), 3, duplicates="drop")


def compare(table, learners):
    results = {name: cross_validate("Status ~ .", table, seed=1, **options) for name, options in learners.items()}
    figures = {name: (result.accuracy, result.kappa, result.size) for name, result in results.items()}
    return pd.DataFrame(figures, ["accuracy", "kappa", "size"]).T.round(3)


print(compare(binned, {"ID3": {"learner": ID3}, "C4.5": {"learner": C4_5}, "C5.0": {"learner": C5_0}}))

# %% [markdown]
# ID3 does not prune, so it fits the noise with a huge tree. Its successors can also use the table as it stands, and
# C5.0 can simplify its tree into rules, or boost it.

# %%
learners = {"C4.5": {"learner": C4_5}, "C5.0": {}, "C5.0 rules": {"rules": True}, "C5.0, 20 trials": {"trials": 20}}
print(compare(credit, learners))

# %% [markdown]
# ## The pruning methods
#
# In each of ten folds, grow an unpruned C4.5 tree on two thirds of the training rows. Three methods prune it from its
# own counts; two need the remaining third. All are tested on the fold that was held out.

# %%
r.set_seed(1)
scores = []
for held_out in r.createFolds(credit["Status"], 10).values():
    train, test = r.rows(credit, -held_out), r.rows(credit, held_out)
    growing = r.createDataPartition(train["Status"], p=2 / 3, list=False)
    grown = C4_5("Status ~ .", r.rows(train, growing), control=C4_5Control(prune=False))

    trees = {"unpruned": grown}
    trees |= {method: prune(grown, method) for method in ("minimum-error", "pessimistic", "mdl")}
    trees |= {method: prune(grown, method, r.rows(train, -growing)) for method in ("reduced-error", "cost-complexity")}
    scores += [(name, (predict(tree, test) == test["Status"]).sum(), tree.size) for name, tree in trees.items()]

totals = pd.DataFrame(scores, columns=["method", "right", "size"]).groupby("method", sort=False).sum()
print(pd.DataFrame({"accuracy": totals["right"] / len(credit), "size": totals["size"] / 10}).round(3))

# %% [markdown]
# Every method gives a smaller tree than the unpruned one, and a more accurate one. They differ far more in size than
# in accuracy.
