# The columns that paths keep beside their states: covariates and weights.

#' @section Covariates and weights:
#' A move has the `covariates` of the row where it begins. They are `NA` in a
#' skipped period, and are carried forward with the state of an event or a
#' spell. A row of a wide table, or a joined path, has one value throughout.
#' The names `"time"` and `"step"` are taken: they mean the time at which a move
#' begins, and its number in the path. A year is a number such as 2020, and a
#' shorter calendar period is the date of its first day.
#'
#' A unit has one `weight`, which is finite and not negative. The weights of
#' TraMineR sequences are kept too. [identity_test()] and [fit_chain()] use
#' them. A function that cannot, such as [transition_counts()], warns.
#' @name trajectories
NULL

# The positions in `frame` (data frame) of the user's `covariates`, named as
# they will be kept. NULL if there are none.
find_covariates <- function(frame, covariates, arg = "covariates") {
  if (length(covariates) == 0L) {
    return(NULL)
  }
  at <- find_columns(frame, covariates, arg)
  names <- rlang::names2(covariates)
  names[names == ""] <- names(frame)[at][names == ""]
  bad <- names[names %in% c(clock_keys, "lag", "") | duplicated(names)]
  if (length(bad) > 0L) {
    abort(c(
      "Each covariate needs a name of its own, other than {.val time},
       {.val step} and {.val lag}.",
      x = "One is called {quoted(bad[1L])}.",
      i = "To keep it under another, give
           {.code covariates = c(other = {quoted(bad[1L])})}."
    ), "covariate")
  }
  stats::setNames(at, names)
}

# The positions in `frame` of the `covariates` and the `weight` that `kept`
# (list) asks for.
find_kept <- function(frame, kept) {
  list(
    covariates = find_covariates(frame, kept$covariates),
    weight = if (!is.null(kept$weight)) {
      find_column(frame, kept$weight, "weight")
    }
  )
}

# The columns of `frame` that are `at` (named positions), as a data frame of
# plain vectors.
covariate_columns <- function(frame, at) {
  list2DF(Map(function(name, column) {
    values <- frame[[column]]
    if (inherits(values, "POSIXlt")) values <- as.POSIXct(values)
    if (is_labelled(values)) values <- labelled_states(values, NULL, NULL)
    if (inherits(values, "integer64")) values <- as.character(values)
    if (!is_path(values) || is.factor(values) && !is_sound_factor(values)) {
      abort(c(
        "The covariate {quoted(name)} must be a plain vector.",
        x = "It is {describe(values)}."
      ), "covariate")
    }
    if (is.character(values)) values <- as_label(values)
    if ("" %in% levels(values)) values <- factor(values, exclude = c(NA, ""))
    unname(values)
  }, names(at), at))
}

# `paths` (trajectories) with the columns of `frame` that are `at` (from
# find_kept()). `rows` (integer) has the row behind each code, and `of_row` the
# path of each row. By default each row is a path.
keep_columns <- function(paths, frame, at, rows = path_numbers(paths),
                         of_row = seq_len(nrow(frame))) {
  if (!is.null(at$covariates)) {
    paths$covariates <- take_rows(covariate_columns(frame, at$covariates), rows)
  }
  if (!is.null(at$weight)) {
    paths$weights <- path_weights(frame[[at$weight]], of_row, paths)
  }
  paths
}

# The weight of each of `paths`, from the `values` (any column) of the rows,
# which belong to the paths `of_row` (integer).
path_weights <- function(values, of_row, paths) {
  if (is_labelled(values)) values <- bare_values(values)
  if (!is.numeric(values) || !is_path(values)) {
    abort(c(
      "The {.arg weight} column must hold numbers.",
      x = "It is {describe(values)}."
    ), "weights")
  }
  values <- as.double(values)
  refuse <- function(row, rule, found) {
    path <- of_row[row]
    many <- length(paths$lengths) > 1L
    found <- paste(unit_text(paths$ids[path] %||% if (many) path), "has", found)
    abort(c("{rule}", x = "{found}"), "weights")
  }
  bad <- which(!is.finite(values) | values < 0)[1L]
  if (!is.na(bad)) {
    refuse(bad, "Weights must be finite, and not negative.",
      paste0("the weight ", values[bad], ".")
    )
  }
  weights <- values[match(seq_along(paths$lengths), of_row)]
  bad <- which(values != weights[of_row])[1L]
  if (!is.na(bad)) {
    refuse(bad, "A unit must have the same weight in all its rows.",
      paste0(weights[of_row[bad]], " and ", values[bad], ".")
    )
  }
  weights
}

# Will `x` (data in any form) have weights as trajectories?
has_weights <- function(x) {
  if (inherits(x, "ergodic_trajectories")) {
    !is.null(x[["weights"]])
  } else if (inherits(x, "stslist")) {
    any(attr(x, "weights") != 1)
  } else {
    is.data.frame(x) && !is.null(written_arguments(x)$weight)
  }
}

# `paths` (trajectories) for a function that has no use for weights.
ignore_weights <- function(paths) {
  if (!is.null(paths[["weights"]])) {
    warn(c(
      "The weights are ignored: each path counts once.",
      i = "{.fn identity_test} and {.fn fit_chain} use them, given the paths."
    ), "weights")
    paths$weights <- NULL
  }
  paths
}

# The `step`, `covariates` and `weight` with which to read `frame` (data frame),
# if as.data.frame() wrote it from trajectories. Columns may since have gone.
written_arguments <- function(frame) {
  written <- attr(frame, "trajectories", exact = TRUE)
  present <- function(columns) {
    if (any(columns %in% names(frame))) columns[columns %in% names(frame)]
  }
  list(
    step = if ("time" %in% names(frame)) written$step,
    covariates = present(written$covariates), weight = present(written$weight)
  )
}

# The columns of `x` (any value) that the keys `by` (character or NULL) name,
# after the `covariates` that it has anyway. NULL unless it is a data frame.
key_columns <- function(x, by, covariates = NULL) {
  if (!is.data.frame(x)) {
    return(covariates)
  }
  at <- find_covariates(x, covariates %||% written_arguments(x)$covariates)
  more <- intersect(setdiff(by, c(clock_keys, names(at))), names(x))
  c(at, find_covariates(x, more, "by"))
}
