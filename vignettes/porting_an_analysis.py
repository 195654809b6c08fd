# %% [markdown]
# # Porting a whole analysis
#
# Here is an analysis of `credit_data` in R, step by step, each with its port. Both print the same text, which is shown
# once. [Porting from R](../docs/porting-from-r.md) has the general rules.
#
# ## Split the rows
#
# ```r
# library(C50); library(caret); library(rsample); library(gmodels); library(pROC)
# credit <- na.omit(modeldata::credit_data)
# set.seed(2411)
# split <- initial_split(credit, prop = 0.7, strata = Status)
# train <- training(split)
# test <- testing(split)
# split
# ```

# %%
from pyc50 import C5_0, data, plot, predict, r

credit = r.na_omit(data("credit_data"))
r.set_seed(2411)
split = r.initial_split(credit, prop=0.7, strata="Status")
train = r.training(split)
test = r.testing(split)
print(split)

# %% [markdown]
# ## Fit a tree
#
# ```r
# tree <- C5.0(Status ~ ., data = train)
# CrossTable(test$Status, predict(tree, test), prop.chisq = FALSE, prop.c = FALSE, prop.r = FALSE,
#            dnn = c("actual", "predicted"))
# ```

# %%
tree = C5_0("Status ~ .", data=train)
plain = {"prop_chisq": False, "prop_c": False, "prop_r": False}
print(r.CrossTable(test["Status"], predict(tree, test), **plain, dnn=["actual", "predicted"]))

# %% [markdown]
# ## Boost it
#
# ```r
# boosted <- C5.0(Status ~ ., data = train, trials = 10)
# t <- table(predict(boosted, test), test$Status)
# cat(sprintf("accuracy %.4f", sum(diag(t)) / sum(t)))
# ```
#
# Python's own `sum` would add up the table's labels, so sum its array.

# %%
boosted = C5_0("Status ~ .", data=train, trials=10)
t = r.table(predict(boosted, test), test["Status"]).to_numpy()
print(f"accuracy {t.trace() / t.sum():.4f}")

# %% [markdown]
# ## Make a missed bad loan cost more
#
# ```r
# classes <- list(predicted = c("bad", "good"), actual = c("bad", "good"))
# careful <- C5.0(Status ~ ., data = train, costs = matrix(c(0, 4, 1, 0), 2, dimnames = classes))
# for (model in list(tree, careful)) cat(sum(predict(model, test) == "good" & test$Status == "bad"), "missed\n")
# ```

# %%
classes = {"predicted": ["bad", "good"], "actual": ["bad", "good"]}
careful = C5_0("Status ~ .", data=train, costs=r.matrix([0, 4, 1, 0], 2, dimnames=classes))
for model in [tree, careful]:
    print(sum((predict(model, test) == "good") & (test["Status"] == "bad")), "missed")

# %% [markdown]
# ## Tune with caret
#
# ```r
# set.seed(300)
# m <- caret::train(Status ~ ., data = train, method = "C5.0", metric = "Kappa",
#                   trControl = trainControl(method = "cv", number = 10, selectionFunction = "oneSE"),
#                   tuneGrid = expand.grid(model = "tree", trials = c(1, 5, 10, 20), winnow = FALSE))
# m
# varImp(m)
# confusionMatrix(m)
# ```

# %%
r.set_seed(300)
m = r.train(
    "Status ~ .",
    data=train,
    method="C5.0",
    metric="Kappa",
    trControl=r.trainControl(method="cv", number=10, selectionFunction="oneSE"),
    tuneGrid=r.expand_grid(model="tree", trials=[1, 5, 10, 20], winnow=False),
)
print(m)
print(r.varImp(m))
print(r.confusionMatrix(m))

# %% [markdown]
# ## Draw the ROC curve
#
# ```r
# curve <- roc(test$Status, predict(m, test, type = "prob")$good)
# auc(curve)
# plot(curve)
# ```

# %%
curve = r.roc(test["Status"], predict(m, test, type="prob")["good"])
print(r.auc(curve))
plot(curve)
