# Which form the data have, and the arguments that say how to read them.

# The arguments of trajectories() after `x`, in order.
path_arguments <- c(
  "id", "time", "state", "columns", "step", "every", "format", "na", "states",
  "end", "sep", "covariates", "weight", "timed", "until", "censored",
  "absorbing", "from", "to", "status", "n"
)

empty_request <- stats::setNames(
  vector("list", length(path_arguments)), path_arguments
)

# Those that need no columns.
loose_arguments <- c("na", "states", "timed", "until", "censored", "absorbing")

# The dots as a list with an entry, perhaps NULL, for each of `path_arguments`.
# Those without a name are taken in order, as in a call.
path_request <- function(...) {
  if (...length() == 0L) {
    return(empty_request)
  }
  dots <- list(...)
  names <- rlang::names2(dots)
  free <- setdiff(path_arguments, names)
  names[names == ""] <- c(free, "")[pmin(
    seq_len(sum(names == "")), length(free) + 1L
  )]
  names(dots) <- names
  check_passed_on(names, path_arguments)
  check_given_once(dots)
  replace(empty_request, names, dots)
}

# Is `x` (any value) paths and not counts, if it comes with arguments that have
# the names `given` (character)?
holds_paths <- function(x, given = character()) {
  if (!all(given %in% c("", path_arguments))) {
    return(FALSE)
  }
  laid_out <- any(
    c("", "id", "time", "state", "columns", "sep", "end", "status") %in% given
  )
  if (is_count_table(x) || is.data.frame(x) && any(
    c("from", "to") %in% given
  )) {
    laid_out && !inherits(x, "ergodic_counts")
  } else {
    is_paths(x) || is.data.frame(x) || is.matrix(x)
  }
}

# Is `x` a table of counts or of moves, with such arguments, or a lazy table, of
# which only the counts are fetched?
holds_counts <- function(x, given) {
  is_lazy(x) ||
    (is.data.frame(x) || is_count_table(x)) && !holds_paths(x, given)
}

abort_not_paths <- function(x, arg) {
  abort(c(
    "{.arg {arg}} must be paths: a vector, a list or {.fn trajectories}.",
    x = "It is {describe(x)}{if (is_bare_object(x))
         ', made of the fields of one of our objects' else ''}.",
    i = if (is_column_list(x)) {
      "If it holds the columns of a table, use {.fn as.data.frame} first."
    } else if (is_lazy(x)) {
      "This needs the rows themselves: fetch them with {.code dplyr::collect()}.
       {.fn transition_counts} counts them inside the database."
    } else if (is_count_table(x) || is.data.frame(x)) {
      "Counts have lost the order of the moves. For a table of paths, call
       {.fn trajectories} with its columns."
    }
  ))
}

# Is `x` (any value) in a form that can only mean paths?
is_paths <- function(x) {
  if (isS4(x)) {
    return(FALSE)
  }
  if (is.list(x)) {
    return(inherits(x, c("ergodic_trajectories", "stslist")) || is_path_list(x))
  }
  is.null(x) || is_path(x) || is.matrix(x) && is.character(x)
}

# Could `x` (list) hold paths? Most objects are lists inside, and only a few are
# lists to their users.
is_path_list <- function(x) {
  if (is.object(x)) {
    !is.data.frame(x) && inherits(x, c("list", "listof", "AsIs", "by"))
  } else {
    !is_bare_object(x) && !is_column_list(x)
  }
}

# Is `x` (any value) what c() or unclass() leaves of a stored object?
is_bare_object <- function(x) {
  is.list(x) && !is.object(x) && "states" %in% names(x) &&
    is_number(x[["format"]])
}

# Is `x` (any value) a list whose names are those of the columns of a table?
is_column_list <- function(x) {
  names <- if (is.list(x) && !is.object(x) && length(x) < 20L) tolower(names(x))
  (all(c("from", "to") %in% names) ||
    "state" %in% names && any(c("id", "time") %in% names)) &&
    length(unique(lengths(x))) == 1L
}

# Is `x` (any value) a data frame that does not hold counts?
is_row_frame <- function(x) {
  is.data.frame(x) && !is_count_table(x)
}

# Is `x` (any value) a table of dbplyr, whose rows are in a database?
is_lazy <- function(x) {
  !isS4(x) && inherits(x, "tbl_sql")
}
