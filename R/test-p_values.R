# Arithmetic on p-values that several tests share.

# `replicates` (the user's argument), which must be able to reach `alpha`
# (number or NULL).
check_replicates <- function(replicates, alpha = NULL) {
  replicates <- check_whole(replicates, 1, 1e7)
  if (!is.null(alpha) && 1 / (replicates + 1) > alpha) {
    warn(c(
      "With {format_count(replicates)} replicate{?s}, no simulated p-value can
       reach {.code alpha = {alpha}}.",
      i = "Use {.code replicates = {format(ceiling(1 / alpha) - 1)}} or more."
    ), "replicates")
  }
  replicates
}

# The standard error of a share `p` (numeric) of `n` (number) replicates.
mc_error <- function(p, n) {
  sqrt(p * (1 - p) / n)
}

# The upper tail at `statistic`, for degrees of `freedom` (both numeric). With
# no freedom there is nothing to test, unless the statistic is infinite.
chi_square_p <- function(statistic, freedom) {
  ifelse(freedom > 0 | is.infinite(statistic),
    stats::pchisq(statistic, freedom, lower.tail = FALSE), 1
  )
}

# Westfall and Young's step-down p-values for the observed `scores` (numeric),
# each `reached` (numeric) by so many of `n` (number) replicates. They must not
# fall as the scores do, and equal scores share one.
step_down <- function(scores, reached, n) {
  falling <- order(scores, decreasing = TRUE)
  p <- numeric(length(scores))
  p[falling] <- cummax(reached[falling] + 1) / (n + 1)
  stats::ave(p, match(scores, scores), FUN = max)
}

# Holm's adjustment of `p` (numeric) over those that were `tested` (logical).
holm <- function(p, tested) {
  replace(p, tested, stats::p.adjust(p[tested], "holm"))
}

# Why the chi-square distribution is unsafe for these `expected` (numeric)
# counts, by Cochran's rule, or NULL if it is not.
sparse_table_text <- function(expected) {
  if (any(expected < 1) || sum(expected < 5) > length(expected) / 5) {
    paste0(
      "The chi-square distribution is unsafe here: ",
      format_count(sum(expected < 5)), " of ", format_count(length(expected)),
      " expected counts are under 5, and the least is ",
      format_number(min(expected), 2L),
      ". Use `asymptotic = FALSE`."
    )
  }
}
