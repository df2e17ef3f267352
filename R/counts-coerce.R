# The two entries for data: as trajectories, or as counts. In both, `x` is the
# user's data, `arg` (string) is its name, and the dots are arguments of
# trajectories().

# `x` as checked trajectories. For a data frame, `keys` (character or NULL) name
# columns to keep as covariates if it has them. The times are read for a chain
# in `continuous` (logical) time, or may have a gap after every row if `gaps_ok`
# (logical). `recording` (list or NULL) is a fit's, and fills in what neither
# the dots nor the data say.
as_paths <- function(x, arg, ..., keys = NULL, continuous = FALSE,
                     gaps_ok = FALSE, recording = NULL) {
  check_given(x, arg)
  asked <- path_request(...)
  plain <- length(given_names(asked)) == 0L
  if (is_lazy(x) || plain && !is_paths(x) && !is_row_frame(x)) {
    abort_not_paths(x, arg)
  }
  if (plain && is.null(recording) && inherits(x, "ergodic_trajectories")) {
    return(check_trajectories(x, arg))
  }
  if (!is_paths(x)) {
    asked["covariates"] <- list(key_columns(x, keys, asked$covariates))
  }
  paths <- collect_paths(x, arg = arg, c(asked, list(
    continuous = continuous, gaps_ok = gaps_ok, inherited = recording
  )))
  if (is.data.frame(x) || is.matrix(x)) check_some_rows(paths, arg, x)
  paths
}

# `x` as checked counts with at least one move, which tell all that the data
# say. Counts at a lag are refused unless the caller takes them as `lagged`
# (logical).
as_counts <- function(x, arg = deparse(substitute(x)), ..., lagged = FALSE) {
  counts <- count_data(x, arg, path_request(...))
  if (!lagged) check_not_lagged(counts, arg)
  check_complete(counts, arg)
  check_some_moves(counts, arg, x)
}

# as_paths() for data that need no argument.
as_trajectories <- function(x, arg = deparse(substitute(x))) {
  as_paths(x, arg)
}

# The counts of `x`, under the arguments in `asked` (from path_request()).
count_data <- function(x, arg, asked = path_request()) {
  check_given(x, arg)
  given <- given_names(asked)
  if (is_lazy(x)) {
    return(count_lazy(x, asked))
  }
  if (holds_counts(x, given)) {
    return(stated_counts(x, arg, asked))
  }
  (if (length(given) == 0L && is_path(x)) count_vector(x, arg)) %||%
    count_paths(rlang::exec(as_paths, x, arg, !!!asked[given]))
}

# Refuses `paths` (trajectories) in which no unit is followed for any time.
check_some_rows <- function(paths, arg, x) {
  followed <- any(paths$lengths > if (is.null(paths$until)) 1 else 0)
  if (!followed || length(paths$states) == 0L) abort_no_data(arg, x)
}
