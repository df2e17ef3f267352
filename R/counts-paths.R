# Trajectories: paths as codes of states, one path after another.

# `codes` (integer) index `states` (character). `lengths` (numeric), `ids`
# (vector or NULL) and `first` (numeric, recycled) describe each path.
new_trajectories <- function(states, codes, lengths, ids = NULL, first = 1,
                             notes = NULL) {
  new_stored("ergodic_trajectories",
    states = states, codes = codes, lengths = as.double(lengths), ids = ids,
    first = rep_len(as.double(first), length(lengths)),
    notes = as.character(notes)
  )
}

check_trajectories <- function(x, arg) {
  check_stored(x, arg, "trajectories", {
    n_paths <- length(x$lengths)
    all(
      is.integer(x$codes), all_whole(x$lengths), all_whole(x$first, -2^53),
      length(x$first) == n_paths, length(x$ids) %in% c(0L, n_paths)
    ) && all(
      sum(x$lengths) == length(x$codes), min(x$codes, 1L, na.rm = TRUE) == 1L,
      max(x$codes, 0L, na.rm = TRUE) <= length(x$states)
    )
  })
}

# `paths` (trajectories) without the states that they never visit.
drop_unseen_states <- function(paths) {
  seen <- tabulate(paths$codes, length(paths$states)) > 0L
  if (!all(seen)) {
    paths$codes <- cumsum(seen)[paths$codes]
    paths$states <- paths$states[seen]
  }
  paths
}

# Every state of `x` (trajectories), one path after another, as a factor.
all_states <- function(x) {
  structure(x$codes, levels = x$states, class = "factor")
}

# The number of the path to which each state of `x` (trajectories) belongs.
path_numbers <- function(x) {
  rep.int(seq_along(x$lengths), x$lengths)
}
