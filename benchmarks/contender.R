# Time R's C50 on one table, and print the figures as JSON. Arguments: folder, trials, rules, repeats.
suppressMessages(library(C50))
arguments <- commandArgs(TRUE)
path <- function(name) file.path(arguments[1], name)

d <- read.csv(path("table.csv"))
factors <- jsonlite::read_json(path("levels.json"), simplifyVector = TRUE)
for (name in names(factors)) d[[name]] <- factor(d[[name]], factors[[name]])
formula <- reformulate(".", tail(names(d), 1))

fastest <- function(work) {
  best <- Inf
  for (i in seq_len(as.integer(arguments[4]))) {
    start <- Sys.time()
    result <- work()
    best <- min(best, as.numeric(Sys.time() - start, units = "secs"))
  }
  list(time = best, result = result)
}
fit <- fastest(function() C5.0(formula, d, trials = as.integer(arguments[2]), rules = arguments[3] == "True",
                               control = C5.0Control(earlyStopping = FALSE)))
predicted <- fastest(function() predict(fit$result, d))
writeLines(as.character(predicted$result), path("r_classes.txt"))
peak <- as.numeric(gsub("\\D", "", grep("VmHWM", readLines("/proc/self/status"), value = TRUE))) * 1024 / 1e6
cat(sprintf('{"fit": %g, "predict": %g, "peak": %g}\n', fit$time, predicted$time, peak))
