# %% [markdown]
# # A tour of C5.0
#
# This follows the introduction to R's C50 package, and gets its numbers. The task is to tell good credit risks from
# bad ones by the applicant's housing and years in their job.
#
# `r.set_seed` and `r.sample` are R's own generator, so the 3,000 training rows are the ones R draws.

# %%
from pyc50 import C5_0, data, predict, r, summary

credit = data("credit_data")
predictors = ["Home", "Seniority"]

r.set_seed(2411)
in_train = r.sample(len(credit), 3000)
train, test = r.rows(credit, in_train), r.rows(credit, -in_train)
print(in_train[:5])

# %% [markdown]
# ## A tree
#
# Printing a model gives an outline, and `summary` the tree itself. A leaf's two figures are the training cases that
# reach it and, of those, the ones it gets wrong. They have fractions because a case with no `Home` is shared among
# that test's branches.

# %%
tree = C5_0(x=train[predictors], y=train["Status"])
print(tree)
print(summary(tree))

# %% [markdown]
# ## Boosting
#
# Each further trial grows a tree that attends more to the cases its predecessors got wrong, and the trees then vote.

# %%
boosted = C5_0(x=train[predictors], y=train["Status"], trials=3)
print(summary(boosted))

# %% [markdown]
# ## Rules
#
# `rules=True` turns the tree's paths into rules, drops the conditions that do not help, and keeps the rules that earn
# their place. Unlike leaves, several may apply to one case. A rule's lift is its confidence over its class's share.

# %%
rules = C5_0(x=train[predictors], y=train["Status"], rules=True)
print(summary(rules))

# %% [markdown]
# ## Predicting
#
# The result is a class or a table of probabilities, under the rows' own labels.

# %%
print(predict(rules, test.head(3)).astype(str).to_string())
print(predict(boosted, test.head(3), type="prob").round(7).to_string(float_format="{:.7f}".format))

# %% [markdown]
# ## Costs
#
# Suppose that lending to a bad risk costs twice as much as refusing a good one. Rows are predictions and columns the
# truth, and `r.matrix` fills by column, as R does.

# %%
costs = r.matrix([0, 2, 1, 0], 2, dimnames=[["bad", "good"], ["bad", "good"]])
print(costs)
wary = C5_0(x=train[predictors], y=train["Status"], costs=costs)
print(summary(wary))

# %% [markdown]
# The model now calls many more applicants bad.

# %%
print(r.table(without_costs=predict(tree, test), with_costs=predict(wary, test)))
