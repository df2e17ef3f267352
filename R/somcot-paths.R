# Paths that arrive in pieces.
#
# The `ends` (list) of a side have, for each of its paths, the `id` (text), the
# position of the last `state` (NA if it is missing) and the `time` of that.

# The ends of `paths` (trajectories). Paths without distinct ids are numbered.
last_states <- function(paths) {
  used <- paths$lengths > 0
  ends <- list(
    id = distinct_ids(paths) %||% as.character(seq_along(used)),
    state = rep(NA_integer_, length(used)), time = numeric(length(used))
  )
  ends$state[used] <- paths$codes[path_ends(paths)]
  ends$time[used] <- edge_times(paths, last = TRUE)
  ends
}

distinct_ids <- function(paths) {
  ids <- path_names(paths)
  if (!anyNA(ids) && !anyDuplicated(ids)) ids
}

# The time at which each path of `paths` that has a state begins, or is at its
# `last` (logical).
edge_times <- function(paths, last) {
  if (!is.null(paths$times)) {
    return(paths$times[if (last) path_ends(paths) else path_begins(paths)])
  }
  periods <- paths$first + if (last) paths$lengths - 1 else 0
  period_times(periods[paths$lengths > 0], paths[["clock"]])
}

# A list of the `cells` that `paths` (trajectories, the argument `arg`) add to
# `side`, and its `ends` after them. Unless each is a `new_path` (logical), they
# go on from its ends.
continue_paths <- function(side, paths, arg, new_path) {
  paths <- drop_unseen_states(ignore_weights(paths))
  map <- if (length(paths$states) > 0L) {
    match_states(paths$states, side$states, arg, "the stream")
  }
  paths$codes <- as.integer(map)[paths$codes]
  paths$states <- side$states
  cells <- count_paths(paths)$cells
  ends <- last_states(paths)
  open <- if (!new_path) side[["ends"]]
  if (is.null(open)) {
    return(list(cells = cells, ends = ends))
  }
  if (is.null(distinct_ids(paths))) ends$id <- ids_by_order(open, paths, arg)
  ends <- lapply(ends, `[`, paths$lengths > 0)
  before <- lapply(open, `[`, match(ends$id, open$id))
  joined <- !is.na(before$id)
  if (is.null(c(paths$times, paths[["clock"]])) && all(paths$first == 1)) {
    ends$time[joined] <- ends$time[joined] + before$time[joined]
    if (sum(joined) > 1L) {
      inform(c(
        "Took {.arg {arg}} to continue {count_of(sum(joined), 'path')}.",
        i = "If they begin afresh, use {.code new_path = TRUE}."
      ))
    }
  } else {
    joined <- joined & comes_next(paths, before, arg)
  }
  to <- paths$codes[path_begins(paths)]
  joined <- joined & !is.na(before$state) & !is.na(to)
  ids <- union(open$id, ends$id)
  list(
    cells = add_cells(cells, list(
      from = before$state[joined], to = to[joined], n = rep(1, sum(joined))
    )),
    ends = Map(function(old, new) {
      replace(old[seq_along(ids)], match(ends$id, ids), new)
    }, open, ends)
  )
}

# The ids of the `open` ends, for as many `paths` that have none of their own.
ids_by_order <- function(open, paths, arg) {
  if (length(open$id) != length(paths$lengths)) {
    abort(c(
      "It is not clear which paths {.arg {arg}} continues.",
      x = "It has {count_of(length(paths$lengths), 'path')} without distinct
           names, and the stream has {length(open$id)}.",
      i = "Name the paths, or use {.code new_path = TRUE} if they begin afresh."
    ), "conflict")
  }
  open$id
}

# For each of the timed `paths` that has a state: does it begin one step after
# the end `before` it? If later, there is a gap. If at the same time, it repeats
# that row, and the move is its own.
comes_next <- function(paths, before, arg) {
  waits <- edge_times(paths, last = FALSE) - before$time
  if (any(waits < 0, na.rm = TRUE)) {
    abort(c(
      "{.arg {arg}} goes back in time.",
      x = "Its path {quoted(before$id[which(waits < 0)[1L]])} begins before the
           stream's path of that name ended.",
      i = "Give only the new rows, or use {.code new_path = TRUE}."
    ), "time")
  }
  step <- paths[["clock"]]$step %||% 1
  !is.na(waits) & if (is_visits(paths) || is.na(step)) {
    waits > 0
  } else {
    abs(waits / step - 1) < interval_tolerance
  }
}
