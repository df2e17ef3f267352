# Transition counts: how they are built, checked, pooled and relabelled.

# `cells` (list of `from`, `to` and `n`) index `states` (character), in any
# order, and are summed where they repeat. `design` is from new_design().
# `strata` (list or NULL) splits the cells: key columns, then the same three.
new_counts <- function(states, cells, design, notes = NULL, strata = NULL) {
  cells <- sum_moves(as.list(cells)[cell_columns])
  if (sum(cells$n) > 2^53) {
    abort("The counts add up to more than 2^53, the limit.", "limit")
  }
  counts <- new_stored("ergodic_counts",
    states = states, cells = cells, design = design, notes = as.character(notes)
  )
  if (!is.null(strata)) counts$strata <- sum_moves(as.list(strata))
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

check_counts <- function(x, arg) {
  check_stored(x, arg, "transition_counts", {
    cells <- x$cells
    size <- length(x$states)
    is_sound_moves(cells, NULL, size) &&
      !is.unsorted(cells$from * (size + 1) + cells$to, strictly = TRUE) &&
      is_sound_design(x$design, size, sum(cells$n)) && (is.null(x$strata) ||
      is_sound_moves(x$strata, strata_keys(x), size) &&
        all(sum_moves(as.list(x$strata[cell_columns])) == cells))
  })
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
  recode <- function(table, columns) {
    if (!is.null(table)) table[columns] <- lapply(table[columns], \(x) map[x])
    table
  }
  new_counts(
    states, recode(cells, c("from", "to")),
    new_design(counts$design$kind, recode(paths, c("start", "end"))),
    counts$notes, recode(counts$strata, c("from", "to"))
  )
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
    unique(unlist(field("notes"))), pool_strata(samples)
  )
}

# The strata of `samples` (list of counts on the same states), one after
# another. NULL if they have none.
pool_strata <- function(samples) {
  keys <- unique(lapply(samples, function(counts) {
    kinds <- vapply(counts$strata[strata_keys(counts)], key_kind, "")
    sort(sprintf("%s (%s)", names(kinds), kinds), method = "radix")
  }))
  if (length(keys) > 1L) {
    keys <- sub("^$", "nothing", vapply(keys, toString, ""))
    abort(c(
      "Counts can only be added if they are split in the same way.",
      x = "One is split by {keys[1L]}, and another by {keys[2L]}."
    ), "strata")
  }
  if (!is.null(samples[[1L]]$strata)) {
    data.table::rbindlist(lapply(samples, `[[`, "strata"), use.names = TRUE)
  }
}

# What `key` (vector) holds, in a word. Keys of one kind can be compared.
key_kind <- function(key) {
  if (is.factor(key) || is.character(key)) {
    return("text")
  }
  if (is.numeric(key)) "numbers" else class(key)[1L]
}

# The size and design of `counts`, in words.
counts_text <- function(counts) {
  paste0(
    count_of(sum(counts$cells$n), "transition"), " on ",
    count_of(length(counts$states), "state"), ", from ",
    design_text(counts$design)
  )
}
