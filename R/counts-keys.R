# The keys of each row of some paths: its time, its step and its covariates. A
# move has the keys of the row where it begins.

# The keys that every move has, without a covariate.
clock_keys <- c("time", "step")

# A data frame with a row for each code of `paths` (trajectories), and a column
# for each of `by` (character): "time", "step" or the names of covariates.
path_keys <- function(paths, by) {
  lacking <- setdiff(by, c(clock_keys, names(paths$covariates)))
  if (length(lacking) > 0L) {
    abort(c(
      "The data lack the covariate{?s} {.val {lacking}}.",
      i = if (length(paths$covariates) > 0L) {
        "They have {.val {names(paths$covariates)}}."
      },
      i = "Keep a column with {.code trajectories(x, ..., covariates = )}."
    ), "covariate")
  }
  keys <- lapply(stats::setNames(nm = by), function(key) {
    switch(key,
      time = user_times(row_times(paths), paths),
      step = sequence(paths$lengths),
      paths$covariates[[key]]
    )
  })
  list2DF(keys, sum(paths$lengths))
}

# The time of each code of `paths` (trajectories), as a number.
row_times <- function(paths) {
  paths$times %||% period_times(
    rep.int(paths$first - 1, paths$lengths) + sequence(paths$lengths),
    paths[["clock"]]
  )
}

# The place of the first code of each path of `paths` that has one.
path_begins <- function(paths) {
  (cumsum(paths$lengths) - paths$lengths + 1)[paths$lengths > 0]
}

# The place of the last one.
path_ends <- function(paths) {
  cumsum(paths$lengths)[paths$lengths > 0]
}

# For each row of `keys` (data frame), its rank among the distinct rows. NA if
# one of its keys is missing.
key_ranks <- function(keys) {
  if (length(keys) == 0L) {
    return(rep.int(1L, nrow(keys)))
  }
  columns <- unname(as.list(keys))
  rows <- do.call(order, c(columns, method = "radix", na.last = NA))
  ranks <- rep(NA_integer_, nrow(keys))
  if (length(rows) > 0L) {
    ranks[rows] <- data.table::rleidv(lapply(columns, `[`, rows))
  }
  ranks
}
