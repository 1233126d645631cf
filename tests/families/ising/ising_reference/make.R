# Simulates answers.csv and writes the slopes that nodewise glmnet selects by EBIC (gamma 0.25).
# Run in this folder: Rscript make.R. Made with R 4.2.2 and glmnet 4.1-6.
suppressMessages(library(glmnet))
set.seed(1)
n <- 400
p <- 8
age <- round(rnorm(n), 2)
latent <- matrix(rnorm(n * p), n) %*% chol(0.6^abs(outer(1:p, 1:p, "-"))) + 0.5 * age
x <- 1 * (latent > rep(seq(-0.6, 1.8, length.out = p), each = n))
colnames(x) <- paste0("q", 1:p)
weight <- round(runif(n, 0.3, 2), 2)
write.csv(data.frame(x, age, weight), "answers.csv", row.names = FALSE)

slopes <- function(w, covariates) {
  size <- sum(w)^2 / sum(w^2)
  result <- matrix(0, p, p, dimnames = list(NULL, colnames(x)))
  for (j in 1:p) {
    predictors <- cbind(x[, -j], covariates)
    penalised <- 1 * (seq_len(ncol(predictors)) < p)
    fit <- glmnet(predictors, x[, j], "binomial", w, penalty.factor = penalised, thresh = 1e-12)
    beta <- as.matrix(fit$beta)[1:(p - 1), ]
    beta[abs(beta) < 1e-6] <- 0
    ebic <- deviance(fit) * size / sum(w) + colSums(beta != 0) * (log(size) + 0.5 * log(p - 1))
    result[j, -j] <- beta[, which.min(ebic)]
  }
  round(result, 5)
}
write.csv(slopes(rep(1, n), NULL), "plain.csv", row.names = FALSE)
write.csv(slopes(weight, NULL), "weighted.csv", row.names = FALSE)
write.csv(slopes(rep(1, n), age), "adjusted.csv", row.names = FALSE)
