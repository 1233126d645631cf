# CPU seconds for one resample of a usual R pipeline.
# Usage: Rscript pipelines.R PIPELINE FILE REPEATS, where FILE has a `group` column and the items.
suppressMessages({
  library(qgraph)
  library(glmnet)
})
arguments <- commandArgs(trailingOnly = TRUE)
survey <- read.csv(arguments[2])
repeats <- as.integer(arguments[3])
answers <- survey[names(survey) != "group"]

polychoric <- function(x) {
  EBICglasso(cor_auto(x, verbose = FALSE), nrow(x), gamma = 0.5, verbose = FALSE)
}

pearson <- function(x) {
  repaired <- as.matrix(Matrix::nearPD(cor(x), corr = TRUE)$mat)
  EBICglasso((repaired + t(repaired)) / 2, nrow(x), gamma = 0.5, verbose = FALSE)
}

ising <- function(x) {
  x <- as.matrix(x)
  slopes <- matrix(0, ncol(x), ncol(x))
  edge_cost <- log(nrow(x)) + 2 * 0.25 * log(ncol(x) - 1)
  for (item in seq_len(ncol(x))) {
    path <- glmnet(x[, -item], x[, item], family = "binomial")
    slopes[item, -item] <- path$beta[, which.min(deviance(path) + edge_cost * path$df)]
  }
  (slopes + t(slopes)) / 2 * (slopes != 0 & t(slopes) != 0)
}

permutation <- function(estimate) {
  function() lapply(split(answers, sample(survey$group)), estimate)
}

resample <- switch(arguments[1],
  polychoric = permutation(polychoric),
  pearson = permutation(pearson),
  ising = permutation(ising),
  bootstrap = function() polychoric(answers[sample(nrow(answers), replace = TRUE), ])
)

set.seed(1)
invisible(suppressWarnings(resample())) # Loads the packages that the first call needs.
spent <- system.time(suppressWarnings(for (i in seq_len(repeats)) resample()))
cat((spent[["user.self"]] + spent[["sys.self"]]) / repeats, "\n")
