# %% [markdown]
# # Where C5.0's class probabilities come from
#
# A leaf that holds 4 virginica among 6 flowers does not give virginica a probability of 4/6. This page works out
# the figure it does give, from the model's own counts.

# %%
from importlib.util import find_spec

import pandas as pd

from pyc50 import C5_0, as_party, data, predict, summary

iris = data("iris")
model = C5_0("Species ~ .", data=iris)
print(summary(model))

# %% [markdown]
# Row 130 has a long, narrow petal, so it reaches the leaf `virginica (6/2)`: six training cases, two of them of
# another class.

# %%
flower = iris.loc[[130]]
print(predict(model, flower, type="prob").round(7).to_string(float_format="{:.7f}".format))

# %% [markdown]
# ## One imaginary case
#
# C5.0 adds a single case to each leaf, shared among the classes as the whole training set is. With `n` cases in the
# leaf, a share `p` of them in the class, and a share `prior` of the training set in it, the probability is
#
#     (n * p + prior) / (n + 1)

# %%
root = as_party(model)
leaf = root[model.apply(flower).item()]
n, p, prior = leaf.n, leaf.counts["virginica"] / leaf.n, root.counts["virginica"] / root.n


def shrunk(n):
    return (n * p + prior) / (n + 1)


print(f"n = {n:g}, p = {p:.7f}, prior = {prior:.7f}: {shrunk(n):.7f}")

# %% [markdown]
# `explain` gives the same sum for any row.

# %%
print(model.explain(flower))

# %% [markdown]
# ## The pull fades as a leaf grows
#
# One case matters among six, and hardly at all among thousands. Here the leaf keeps its share of two thirds.

# %%
for size in (6, 60, 1_000, 10_000):
    print(f"n = {size:>6,}: {shrunk(size):.7f}")

# %% [markdown]
# C50's own vignette prints 0.6663337 for a large leaf; that is the value for 1,000 cases, not 10,000.
#
# ## Other estimates
#
# `smoothing` chooses what is added to the counts. `"none"` adds nothing, and gives 4/6. Laplace's rule adds a whole
# case of each of the three classes, and gives 5/9. Pseudo-counts can be any others.

# %%
choices = {"none": "none", "prior": "prior", "laplace": "laplace", "half a case each": 0.5}
estimates = {name: predict(model, flower, type="prob", smoothing=how).iloc[0] for name, how in choices.items()}
print(pd.DataFrame(estimates).T.round(4))

# %% [markdown]
# With two classes, the leaves themselves can say how much to add. `"beta-binomial"` takes the two pseudo-counts under
# which the counts in all the leaves are most likely. The leaves of this credit tree are far from pure, so it adds
# more than C5.0 does.

# %%
credit = data("credit_data").dropna()
scorer = C5_0("Status ~ .", data=credit)
names = ("none", "prior", "laplace", "beta-binomial")
risks = pd.DataFrame({name: predict(scorer, credit, type="prob", smoothing=name)["bad"] for name in names})
leaves = risks.groupby(scorer.apply(credit)).first().assign(n=scorer.to_frame().set_index("node")["cover"])
print(leaves.sort_values("n", kind="stable").iloc[[0, 10, 25, -1]].round(3))

# %% [markdown]
# Across all the leaves, each estimate moves the small ones most.

# %%
if find_spec("matplotlib"):
    import matplotlib.pyplot as plt

    _, axes = plt.subplots(figsize=(7, 4), layout="constrained")
    for name, marker, colour in zip(names[1:], "os^", ("#0072B2", "#E69F00", "#009E73"), strict=True):
        axes.semilogx(leaves["n"], abs(leaves[name] - leaves["none"]), marker, color=colour, alpha=0.8, label=name)
    axes.set(xlabel="Cases in the leaf", ylabel="Distance from the leaf's own share")
    axes.legend()
