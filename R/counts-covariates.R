# The columns that paths keep beside their states: covariates and weights.

#' @section Covariates and weights:
#' A move has the `covariates` of the row where it begins. They are `NA` in a
#' skipped period, and are carried forward with the state of an event or a
#' spell. A row of a wide table, or a joined path, has one value throughout.
#' The names `"time"` and `"step"` are taken: they mean the time at which a move
#' begins, and its number in the path. A year is a number such as 2020, and a
#' shorter calendar period is the date of its first day. A column of text that
#' seems to hold numbers is refused: make it numbers, or a factor.
#'
#' A unit has one `weight`, which is finite and not negative. The weights of
#' TraMineR sequences are kept too. [identity_test()] and [fit_chain()] use
#' them. A function that cannot, such as [transition_counts()], refuses them.
#' `weight = FALSE` drops them.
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

# The positions in `frame` of the columns that `asked` (list) names for the
# `covariates`, the `weight`, the frequency `n` and `until`.
find_kept <- function(frame, asked) {
  one <- function(role) {
    if (is_given(asked[[role]])) find_column(frame, asked[[role]], role)
  }
  until <- asked[["until"]]
  list(
    covariates = find_covariates(frame, asked[["covariates"]]),
    weight = one("weight"), n = one("n"),
    until = if (rlang::is_string(until) && until %in% names(frame)) one("until")
  )
}

# The columns of `frame` that are `at` (named positions), as a data frame of
# plain vectors.
covariate_columns <- function(frame, at) {
  list2DF(Map(function(name, column) {
    what <- paste("The covariate", quoted(name))
    check_not_numerals(key_column(frame[[column]], what), what)
  }, names(at), at))
}

# `paths` (trajectories) with the columns of `frame` that `asked` (list) names,
# and the frequency `n` of each path. `rows` (integer) has the row behind each
# code, and `of_row` the path of each row, or NA. By default each row is a path.
keep_columns <- function(paths, frame, asked, rows = path_numbers(paths),
                         of_row = seq_len(nrow(frame))) {
  at <- find_kept(frame, asked)
  if (!is.null(at$covariates)) {
    paths$covariates <- take_rows(covariate_columns(frame, at$covariates), rows)
  }
  amounts <- function(role) {
    if (!is.null(at[[role]])) {
      path_amounts(frame[[at[[role]]]], of_row, paths, role)
    }
  }
  paths$weights <- amounts("weight")
  if (is_given(asked$until) && is.null(paths$until) && is.null(asked$every)) {
    size <- length(paths$lengths)
    paths$until <- rep_len(length.out = size, until_times(clock = NULL,
      if (is.null(at$until)) {
        check_one_until(asked$until)
      } else {
        until <- plain_column(frame[[at$until]], "The `until` column")
        unit_values(until, of_row, size, "until", paths$ids)
      }
    ))
  }
  list(paths = paths, n = amounts("n"))
}

# The weight or the frequency of each of `paths`, by the argument `role`
# (string), from the `values` (any column) of rows that belong to the paths
# `of_row` (integer).
path_amounts <- function(values, of_row, paths, role) {
  values <- number_column(values, paste0("The `", role, "` column"))
  class <- if (role == "n") "counts" else "weights"
  if (!is.numeric(values)) {
    abort(c(
      "The {.arg {role}} column must hold numbers.",
      x = "It is {describe(values)}."
    ), class)
  }
  values <- as.double(values)
  size <- length(paths$lengths)
  ids <- paths$ids %||% if (size > 1L) seq_len(size)
  bad <- which(!is.na(of_row) & (!is.finite(values) | values < 0 |
    role == "n" & values != floor(values)))[1L]
  if (!is.na(bad)) {
    abort(c(
      if (role == "n") {
        "The frequencies {.arg n} must be whole numbers, and not negative."
      } else {
        "Weights must be finite, and not negative."
      },
      x = "{unit_text(ids[of_row[bad]])} has the {sub('^n$', 'frequency', role)}
           {values[bad]}."
    ), class)
  }
  unit_values(values, of_row, size, role, ids, class)
}

# The one value that each of `size` (number) units has among the `values`
# (vector) of its rows, the column `role` (string). `of_row` (integer) has the
# unit of each row, and `ids` (vector or NULL) name the units.
unit_values <- function(values, of_row, size, role, ids, class = "recording") {
  known <- which(!is.na(values) & !is.na(of_row))
  if (is.character(values)) known <- known[values[known] != ""]
  own <- values[known[match(seq_len(size), of_row[known])]]
  lacking <- which(is.na(own)[of_row])[1L]
  if (!is.na(lacking)) abort_missing_key(role, lacking)
  bad <- known[values[known] != own[of_row[known]]][1L]
  if (!is.na(bad)) {
    abort(c(
      "A unit must have the same {.arg {role}} in all its rows.",
      x = "{unit_text(ids[of_row[bad]])} has {as_label(own[of_row[bad]])} and
           {as_label(values[bad])}."
    ), class)
  }
  own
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

# Returns `paths` (trajectories) to a function that cannot use weights, unless
# they have some.
ignore_weights <- function(paths) {
  if (!is.null(paths[["weights"]])) {
    abort(c(
      "These paths have weights, which this function cannot use.",
      i = "{.fn identity_test} and {.fn fit_chain} use them, given the paths.",
      i = "To count each path once, drop them with
           {.code trajectories(x, weight = FALSE)}."
    ), "weights")
  }
  paths
}

# How to read `x` (any value), if as.data.frame() wrote it from trajectories:
# its `step`, whether its rows are `dated` moves, its `recording`, the ids and
# times of the periods that were `filled`, and the columns of `covariates`,
# `weight` and `until`. Columns may since have gone.
written_arguments <- function(x) {
  written <- if (is.data.frame(x)) attr(x, "trajectories", exact = TRUE)
  for (name in intersect(c("covariates", "weight", "until"), names(written))) {
    present <- written[[name]] %in% names(x)
    written[[name]] <- if (any(present)) written[[name]][present]
  }
  written
}

# `paths` with the periods marked again that `written` (from
# written_arguments()) says were `filled`. `rows` (integer) has the row of
# `frame` behind each code.
refill <- function(paths, frame, rows, written) {
  key <- function(rows) paste(as_label(rows$id), as_label(rows$time))
  blank <- which(is.na(frame$state))
  blank <- blank[key(take_rows(frame, blank)) %in% key(written$filled)]
  filled <- rows %in% c(NA, blank)
  paths$filled <- if (any(filled)) filled
  paths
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
