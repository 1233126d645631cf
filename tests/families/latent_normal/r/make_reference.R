# Simulates a survey and writes what lavaan and qgraph estimate from it. Run from this folder.
suppressMessages({
  library(lavaan)
  library(qgraph)
})
set.seed(1)
n <- 400
categories <- c(2, 2, 3, 4, 5, 5, 7, 11, 0, 0) # 0 is continuous
p <- length(categories)
precision <- diag(p)
precision[abs(row(precision) - col(precision)) == 1] <- -0.35
precision[1, 6] <- precision[6, 1] <- 0.2
latent <- matrix(rnorm(n * p), n) %*% chol(cov2cor(solve(precision)))
answers <- as.data.frame(lapply(seq_len(p), function(j) {
  k <- categories[j]
  if (k == 0) round(3 + 2 * latent[, j], 2) else findInterval(latent[, j] + 0.3, qnorm(1:(k - 1) / k))
}), col.names = paste0("q", seq_len(p)))
for (j in c(2, 4, 5, 10)) answers[runif(n) < 0.1, j] <- NA
weight <- round(exp(rnorm(n, sd = 0.5)), 2)
write.csv(cbind(answers, weight), "answers.csv", row.names = FALSE, na = "")

ordinal <- names(answers)[categories > 0]
joint <- crossprod(!is.na(answers))
size <- mean(joint[lower.tri(joint)])
keep <- function(matrix, name) write.csv(round(unclass(matrix), 7), paste0(name, ".csv"))

mixed <- lavCor(answers, ordered = ordinal, missing = "pairwise")[names(answers), names(answers)]
keep(mixed, "mixed_correlations")
keep(EBICglasso(mixed, size, gamma = 0.5, verbose = FALSE), "mixed_network")
pearson <- cor(answers, use = "pairwise.complete.obs")
keep(EBICglasso(pearson, size, gamma = 0, verbose = FALSE), "pearson_bic_network")
# lavCor does not pass sampling weights on, so this calls the function that it uses for one pair.
weighted <- outer(ordinal, ordinal, Vectorize(function(a, b) {
  rows <- complete.cases(answers)
  if (a == b) 1 else lavaan:::lav_bvord_cor_twostep_fit(
    answers[rows, a] + 1, answers[rows, b] + 1, wt = weight[rows]
  )
}))
keep(weighted, "weighted_correlations")

versions <- sapply(c("lavaan", "qgraph", "glasso"), function(x) format(packageVersion(x)))
writeLines(c(R.version.string, paste(names(versions), versions)), "versions.txt")
