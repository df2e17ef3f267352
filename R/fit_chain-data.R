# The data of a fit: its sample, and the moves that its likelihood is made of.

# The `counts` of `x`, and its `paths` if it has any. `...` is as in
# fit_chain(). A bare vector that needs no more than counting is left as it is.
read_sample <- function(x, ..., spec) {
  counted <- spec$order == 1L && is.null(spec$by) && !spec$continuous
  if (counted && !spec$connected && ...length() == 0L && is_path(x)) {
    return(list(counts = transition_counts(x), paths = x))
  }
  if (!holds_paths(x, rlang::names2(list(...)))) {
    return(list(counts = sample_counts(x, ..., spec = spec)))
  }
  paths <- sample_paths(x, ..., spec = spec)
  counts <- count_paths(if (spec$continuous) visits_only(paths) else paths,
    weighted = TRUE
  )
  list(counts = check_some_moves(counts, "x", x), paths = paths)
}

# trajectories(x, ...), with the columns and the times that `spec` needs.
sample_paths <- function(x, ..., spec) {
  as_paths(x, "x", ..., keys = spec$by, continuous = spec$continuous)
}

# transition_counts(x, ...), if they are enough for `spec`.
sample_counts <- function(x, ..., spec) {
  in_columns <- is.data.frame(x) && all(spec$by %in% names(x))
  counts <- transition_counts(x, ..., by = if (in_columns) spec$by)
  needs <- c(
    order = spec$order > 1L, timed = !is.null(spec$timed),
    by = !all(spec$by %in% strata_keys(counts)),
    weight = "weight" %in% ...names() ||
      inherits(x, "ergodic_trajectories") && !is.null(x$weights)
  )
  if (any(needs)) {
    abort(c(
      "{.arg {names(which(needs))[1L]}} needs paths, and no {.arg lag}.",
      x = "These data were read as counts.",
      i = if (needs[["by"]]) "Counts need strata by {.val {spec$by}}."
    ), "combination")
  }
  if (spec$continuous && isTRUE(counts$design$irregular)) {
    abort(c(
      "These counts have lost their irregular times.",
      i = "For {.code continuous = TRUE}, give the paths."
    ), "time")
  }
  counts
}

# The data of `fit` as trajectories on its states, or NULL if it had only
# counts.
fit_paths <- function(fit) {
  if (!is.null(fit[["data"]])) as_trajectories(fit$data, "fit")
}

# `sample` (from read_sample()) on its largest communicating class: the one with
# most states, and then with most moves. Moves into and out of it are dropped.
connected_sample <- function(sample) {
  counts <- sample$counts
  states <- counts$states
  cells <- counts$cells
  class <- cell_classes(cells, states)
  within <- cells$n * (class[cells$from] == class[cells$to])
  moves <- sum_by(within, class[cells$from], max(class))
  if (max(moves) == 0) {
    abort(c(
      "{.arg connected} leaves no move.",
      x = "The data never return to a state, and never stay in one."
    ), "empty")
  }
  kept <- class == order(-tabulate(class), -moves)[1L]
  if (all(kept)) {
    return(sample)
  }
  map <- replace(cumsum(kept), !kept, NA)
  recode <- function(moves) {
    moves[c("from", "to")] <- list(map[moves$from], map[moves$to])
    take_rows(moves, !is.na(moves$from + moves$to))
  }
  if (is.null(sample$paths)) {
    sample$counts <- new_counts(
      states[kept], recode(cells), new_design("unknown"), counts$notes,
      if (!is.null(counts$strata)) recode(counts$strata),
      lag = counts$lag, clock = counts$clock
    )
  } else {
    sample$paths$codes <- map[sample$paths$codes]
    sample$paths$states <- states[kept]
    sample$counts <- count_paths(sample$paths, weighted = TRUE)
  }
  sample$notes <- announce(paste(
    "Outside the largest communicating class, so dropped with",
    "{count_of(sum(cells$n) - sum(sample$counts$cells$n), 'move')}:",
    "{list_labels(states[!kept])}."
  ))
  sample
}

# The communicating class of each of `states` (character), under the moves in
# `cells` (list of `from` and `to`, none repeated).
cell_classes <- function(cells, states) {
  sparse <- length(states) > most_dense_states
  ones <- rep(1, length(cells$from))
  matrix <- cells_matrix(cells$from, cells$to, ones, states, sparse)
  chain_classes(list(matrix = matrix))$of_state
}

# The moves of `sample` under `spec`, as a data frame. Each row stands for `n`
# moves of total `weight`, `from` a history `to` a state. As needed it has their
# `lag`, their `unit`, and their `group`: a row of the attribute "keys".
sample_moves <- function(sample, spec) {
  paths <- sample$paths
  counts <- sample$counts
  if (is.list(paths)) {
    keys <- path_keys(paths, spec$by)
    counted <- spec$order == 1L && !spec$continuous && is.null(paths$weights)
    if (!counted || anyNA(keys)) {
      return(moves_in_paths(paths, keys, spec, left_states(counts$cells)))
    }
    if (length(keys) > 0L) counts <- count_strata(paths, keys)
  }
  table <- if (is.null(spec$by)) counts$cells else counts$strata
  moves <- as.list(table[cell_columns])
  moves$weight <- moves$n
  if (spec$continuous) {
    moves$lag <- rep((counts$lag %||% 1) * period_length(counts), nrow(table))
  }
  group_moves(moves, table[spec$by])
}

# The same, one by one, for `paths` (trajectories) with the `keys` (data frame)
# of each code. The paths have moves out of the `left` states (positions).
moves_in_paths <- function(paths, keys, spec, left) {
  weights <- paths$weights
  if (spec$continuous) {
    if (isTRUE(paths$lost_times)) {
      abort(c(
        "{.arg x} was saved without its irregular times.",
        i = "Build it again with {.fn trajectories}."
      ), "time")
    }
    keys <- take_rows(keys, !is.na(paths$codes))
    paths <- visits_only(paths)
  }
  from <- path_histories(paths, spec$order)
  to <- next_codes(paths)
  at <- which(!is.na(from) & !is.na(to))
  if (!is.null(spec$by)) {
    # The stays of an absorbed path need no keys, and often lack them.
    check_keys_known(keys, at[paths$codes[at] %in% left], paths)
  }
  if (!is.null(weights)) at <- at[weights[path_numbers(paths)[at]] > 0]
  if (length(at) == 0L) {
    abort(c(
      "{.arg x} has no move to fit.",
      i = "It needs {spec$order + 1} known states in a row.",
      i = if (!is.null(weights)) "Paths of weight zero do not count."
    ), "empty")
  }
  moves <- list(from = from[at], to = to[at], n = rep(1, length(at)))
  moves$weight <- moves$n
  if (spec$continuous) moves$lag <- visit_lags(paths)[at]
  if (!is.null(weights)) {
    moves$unit <- path_numbers(paths)[at]
    moves$weight <- weights[moves$unit] / mean(weights[moves$unit])
  }
  group_moves(moves, take_rows(keys, at))
}

# `moves` (list of columns) as in sample_moves(), given the `keys` (data frame)
# of each. Those with a missing key are left out.
group_moves <- function(moves, keys) {
  moves <- list2DF(moves)
  if (length(keys) == 0L) {
    return(moves)
  }
  distinct <- distinct_keys(keys)
  if (nrow(distinct$keys) == 0L) {
    abort("Every move of {.arg x} lacks a value of {.arg by}.", "covariate")
  }
  moves$group <- distinct$ranks
  structure(take_rows(moves, !is.na(moves$group)), keys = distinct$keys)
}

# The totals `n` and `weight` of `moves` (from sample_moves()), for each
# distinct value of its `columns` (character), in their order.
total_moves <- function(moves, columns = c("from", "to")) {
  totals <- sum_rows(as.list(moves)[c(columns, "n")])
  totals$weight <- if (is.null(moves$unit)) {
    totals$n
  } else {
    sum_rows(c(as.list(moves)[columns], list(n = moves$weight)))$n
  }
  totals
}

# The totals of the moves that `fit`, which does not vary, was fitted to.
fit_cells <- function(fit) {
  cells <- fit$counts$cells
  fit[["cells"]] %||% list2DF(c(cells, list(weight = cells$n)))
}

# The latest state of each of `histories` (positions) on `size` (number) states.
latest_states <- function(histories, size) {
  (histories - 1L) %% size + 1L
}

# For each of `cells` (list of `from` and `to`, on `size` states), its place
# among `known` (the same), or NA.
match_cells <- function(cells, known, size) {
  number <- function(x) as.double(x$from) * size + x$to
  match(number(cells), number(known))
}
