# Transition counts: how they are built, checked and relabelled.

# `cells` (list of `from`, `to` and `n`) index `states` (character), in any
# order, and are summed where they repeat. `design` is from new_design().
# `strata` (list or NULL) splits the cells: key columns, then the same three.
# `lag` (number or NULL) is the number of steps from `from` to `to`, and
# `clock` (list or NULL) is as in time-kept.R.
new_counts <- function(states, cells, design, notes = NULL, strata = NULL,
                       lag = NULL, clock = NULL) {
  cells <- sum_moves(as.list(cells)[cell_columns])
  if (sum(cells$n) > 2^53) {
    abort("The counts add up to more than 2^53, the limit.", "limit")
  }
  counts <- new_stored("ergodic_counts",
    states = states, cells = cells, design = forget_stays(design, cells),
    notes = as.character(notes)
  )
  if (!is.null(strata)) counts$strata <- sum_moves(as.list(strata))
  if (isTRUE(lag > 1)) counts$lag <- as.double(lag)
  counts$clock <- clock
  counts
}

cell_columns <- c("from", "to", "n")

# sum_rows() for `moves` (list of columns that end in `cell_columns`).
sum_moves <- function(moves) {
  moves[cell_columns] <- list(
    as.integer(moves$from), as.integer(moves$to), as.double(moves$n)
  )
  sum_rows(moves)
}

# The names of the columns by which `counts` are split, or NULL.
strata_keys <- function(counts) {
  setdiff(names(counts$strata), cell_columns)
}

# Returns `x`, the argument `arg`, in today's format. Without `shapes` (logical)
# the rows of its design, which may be very many, are not examined.
check_counts <- function(x, arg, shapes = TRUE) {
  check_stored(x, arg, "transition_counts", migrate = migrate_counts, {
    cells <- x$cells
    paths <- if (shapes) x$design$paths
    size <- length(x$states)
    all(
      is_sound_moves(cells, NULL, size), has_design_fields(x$design, x$format),
      !is.unsorted(cells$from * (size + 1) + cells$to, strictly = TRUE),
      is.null(paths) || is_sound_shapes(paths, size, sum(cells$n)),
      is.null(x$lag) || is_number(x$lag) && all_whole(x$lag, 2),
      is_sound_clock(x[["clock"]]), has_sound_recording(x),
      is.null(x$strata) || is_sound_moves(x$strata, strata_keys(x), size) &&
        all(sum_moves(as.list(x$strata[cell_columns])) == cells)
    )
  })
}

# `counts` of format 1, whose `stays` are unknown.
migrate_counts <- function(counts) {
  counts$design <- new_design(
    counts$design$kind, counts$design$paths, noted_as_irregular(counts)
  )
  counts
}

# Is `moves` (any value) a table of `keys` (character) and then of moves among
# `size` (number) states?
is_sound_moves <- function(moves, keys, size) {
  is_table_of(moves, c(keys, cell_columns)) &&
    all_whole(c(moves$from, moves$to), 1, size) && all_whole(moves$n, 1)
}

# For each state of `counts`, the moves `"from"` it or `"to"` it (`side`).
state_totals <- function(counts, side = "from") {
  sum_by(counts$cells$n, counts$cells[[side]], length(counts$states))
}

# The states from which `cells` (data frame) have a move to another.
left_states <- function(cells) {
  unique(cells$from[cells$from != cells$to])
}

# How many of the fewest paths that could give `counts` begin in each state. If
# all states balance, one begins in the most visited.
fewest_starts <- function(counts) {
  out <- state_totals(counts)
  n <- pmax(out - state_totals(counts, "to"), 0)
  if (all(n == 0)) n[which.max(out)] <- 1
  n
}

# `counts` (the argument `arg`) on `states` (character), which belong to `owner`
# (string). A state that the data never show need not be among them.
restate_counts <- function(counts, states, arg, owner = "the reference") {
  if (identical(counts$states, states[seq_along(counts$states)])) {
    counts$states <- states
    return(counts)
  }
  cells <- counts$cells
  design <- counts$design
  paths <- design$paths
  used <- sort(unique(c(cells$from, cells$to, paths$start, paths$end)))
  match_states(counts$states[used], states, arg, owner)
  map <- match(counts$states, states)
  recode <- function(table, columns) {
    if (!is.null(table)) table[columns] <- lapply(table[columns], \(x) map[x])
    table
  }
  restated <- new_counts(
    states, recode(cells, c("from", "to")),
    new_design(
      design$kind, recode(paths, c("start", "end")), design$irregular,
      design_keys(design)
    ),
    counts$notes, recode(counts$strata, c("from", "to")), counts$lag,
    counts$clock
  )
  restated$recording <- counts$recording
  restated$incomplete <- counts$incomplete
  restated
}

# The size and design of `counts`, in words.
counts_text <- function(counts) {
  n <- sum(counts$cells$n)
  states <- count_of(length(counts$states), "state")
  paste0(
    if (is.null(counts$lag)) {
      paste0(
        count_of(n, "transition"), " on ", states, ", from ",
        design_text(counts$design)
      )
    } else {
      paste0(
        count_of(n, "overlapping pair"), " at a lag of ",
        count_of(counts$lag, "step"), ", on ", states
      )
    },
    if (isTRUE(counts$design$irregular)) ", at irregular times"
  )
}

# Refuses `counts` (or NULL), the argument `arg`, if they were counted at a lag.
check_not_lagged <- function(counts, arg) {
  if (!is.null(counts$lag)) {
    abort(c(
      "{.arg {arg}} must hold single moves, and was counted at
       {.code lag = {counts$lag}}.",
      x = "Such pairs overlap, so they are not independent.",
      i = "Give the paths, or their counts without {.arg lag}."
    ), "lag")
  }
}
