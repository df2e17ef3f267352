abc_chain <- markov_chain(
  rbind(c(0.5, 0.3, 0.2), c(0.1, 0.6, 0.3), c(0.4, 0.1, 0.5)), c("a", "b", "c")
)
abc_changed <- markov_chain(
  rbind(c(0.5, 0.3, 0.2), c(0.4, 0.3, 0.3), c(0.4, 0.1, 0.5)), c("a", "b", "c")
)

text_path <- function(chain, length, ...) {
  as.character(as.list(simulate(chain, length = length, ...))[[1L]])
}

# The statistic and the degrees of freedom of a list of two-way tables.
sum_of_tables <- function(tables, method = "g") {
  rowSums(vapply(tables, function(x) {
    x <- x[rowSums(x) > 0, colSums(x) > 0, drop = FALSE]
    expected <- outer(rowSums(x), colSums(x)) / sum(x)
    terms <- if (method == "g") {
      2 * x * log(x / expected)
    } else {
      (x - expected)^2 / expected
    }
    c(sum(terms[is.finite(terms)]), prod(pmax(dim(x) - 1, 0)))
  }, numeric(2L)))
}

statistic_and_df <- function(test) {
  unname(c(test$statistic, test$parameter))
}

# The replicates of `test` have the mean and spread of its chi-square
# distribution.
expect_chi_square_null <- function(test, tolerance = 0.12) {
  freedom <- unname(test$parameter)
  testthat::expect_equal(mean(test$null), freedom, tolerance = tolerance)
  testthat::expect_equal(sd(test$null), sqrt(2 * freedom), tolerance = 0.25)
}

# Values that no argument of the tests accepts.
junk_values <- list(
  NA, NaN, -1, Inf, "junk", c(0.1, 0.2), numeric(), list(), sum, 1i, as.raw(1),
  globalenv(), 1e300
)
