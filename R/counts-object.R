# Transition counts: how they are built, checked, pooled and relabelled.

# `cells` (list of `from`, `to` and `n`) index `states` (character), in any
# order, and are summed where they repeat. `design` is from new_design().
new_counts <- function(states, cells, design, notes = NULL) {
  cells <- sum_rows(list(
    from = as.integer(cells$from), to = as.integer(cells$to),
    n = as.double(cells$n)
  ))
  if (sum(cells$n) > 2^53) {
    abort("The counts add up to more than 2^53, the limit.", "limit")
  }
  new_stored("ergodic_counts",
    states = states, cells = cells, design = design, notes = as.character(notes)
  )
}

check_counts <- function(x, arg) {
  check_stored(x, arg, "transition_counts", {
    cells <- x$cells
    size <- length(x$states)
    is_table_of(cells, c("from", "to", "n")) &&
      all_whole(c(cells$from, cells$to), 1, size) && all_whole(cells$n, 1) &&
      !is.unsorted(cells$from * (size + 1) + cells$to, strictly = TRUE) &&
      is_sound_design(x$design, size, sum(cells$n))
  })
}

# For each state of `counts`, the moves `"from"` it or `"to"` it (`side`).
state_totals <- function(counts, side = "from") {
  sum_by(counts$cells$n, counts$cells[[side]], length(counts$states))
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
  if (identical(counts$states, states)) {
    return(counts)
  }
  cells <- counts$cells
  paths <- counts$design$paths
  used <- sort(unique(c(cells$from, cells$to, paths$start, paths$end)))
  match_states(counts$states[used], states, arg, owner)
  map <- match(counts$states, states)
  cells[c("from", "to")] <- list(map[cells$from], map[cells$to])
  if (!is.null(paths)) {
    paths[c("start", "end")] <- list(map[paths$start], map[paths$end])
  }
  new_counts(states, cells, new_design(counts$design$kind, paths), counts$notes)
}

# The counts of all the independent `samples` (list of counts) together.
pool_counts <- function(samples) {
  field <- function(name) lapply(samples, `[[`, name)
  states <- unique(unlist(field("states")))
  samples <- lapply(samples, restate_counts, states, "x")
  designs <- field("design")
  kinds <- unique(vapply(designs, `[[`, "", "kind"))
  kind <- if ("unknown" %in% kinds) {
    "unknown"
  } else if (identical(kinds, "cohort")) {
    "cohort"
  } else {
    "paths"
  }
  new_counts(
    states, data.table::rbindlist(field("cells")),
    new_design(kind, data.table::rbindlist(lapply(designs, `[[`, "paths"))),
    unique(unlist(field("notes")))
  )
}

# The size and design of `counts`, in words.
counts_text <- function(counts) {
  paste0(
    count_of(sum(counts$cells$n), "transition"), " on ",
    count_of(length(counts$states), "state"), ", from ",
    design_text(counts$design)
  )
}
