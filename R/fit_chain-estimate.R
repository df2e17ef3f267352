# From the data of a fit to its estimate: one chain, or one for each group.

# The bytes of a fit apart from its matrix, and of the work on each entry.
bytes_per_fit <- 1e4

bytes_per_entry <- 48

# Refuses `n_groups` (number) fits under `spec` on `size` (number) states, if
# memory cannot hold them.
check_fit_size <- function(size, spec, n_groups = 1) {
  contexts <- n_groups * size^spec$order
  sparse <- size > most_dense_states && spec$order == 1L && !spec$continuous
  check_memory(
    n_groups * bytes_per_fit + bytes_per_entry * contexts * size^!sparse,
    paste("A fit with", format_length(contexts), "contexts"),
    if (n_groups > 1) {
      "Group the values of `by` more coarsely."
    } else {
      "Lower `order`, or merge some states."
    }
  )
}

# The fit of `sample` (from read_sample()) under `spec`, on `threads` (number).
# `pooled` (fit or NULL) is the plain fit of the same data. Rates start from it,
# and it gives the rows that have no data.
estimate_chains <- function(sample, spec, pooled, threads) {
  counts <- sample$counts
  states <- counts$states
  if (is.null(pooled) && !sample$filters && is.null(spec$n_weighted)) {
    return(new_fit(fit_rows(counts$cells, states, spec), counts, spec))
  }
  blank <- blank_chain(counts, spec)
  records <- sample_records(sample, spec, blank)
  moves <- record_moves(records)
  if (nrow(moves) == 0L && !sample$filters) {
    abort(c(
      "{.arg x} has no move to fit.",
      i = "It needs {spec$order + 1} known states in a row.",
      i = if (!is.null(spec$n_weighted)) "Paths of weight zero do not count."
    ), "empty")
  }
  groups <- fit_groups(records, spec)
  moves$group <- groups$ranks[moves$row - 1L]
  if (!is.null(spec$by)) {
    records$model$chains <- rep(list(blank), nrow(groups$keys))
    records$model$keys <- groups$keys
  }
  by_group <- lapply(
    split(seq_len(nrow(moves)), factor(moves$group, seq_len(groups$size))),
    take_rows,
    table = moves
  )
  chains <- if (spec$continuous) {
    fit_rates(records, pooled, threads)
  } else if (sample$filters) {
    fit_filtered_rows(records, by_group, spec, pooled, threads)
  } else {
    along <- cli::cli_progress_along(by_group, "Fitting the groups")
    lapply(along, \(i) fit_rows(by_group[[i]], states, spec, pooled))
  }
  fit <- if (is.null(spec$by)) {
    new_fit(chains[[1L]], counts, spec)
  } else {
    grouped_fit(chains, by_group, records, counts, spec)
  }
  fit$log_likelihood <- attr(chains, "log_likelihood")
  fit
}

# A model of the form that `spec` asks for, on the states of `counts`, in which
# every move that may be estimated can happen.
blank_chain <- function(counts, spec) {
  states <- counts$states
  size <- length(states)
  fixed <- states %in% spec$absorbing
  if (!spec$continuous && is.null(spec$allowed)) {
    open <- c(states[left_states(counts$cells)], censored_states(counts))
    fixed <- fixed | !states %in% open
  }
  if (!spec$continuous && !isTRUE(spec$filtered)) {
    # Counting needs only the states that are never left.
    cells <- list(from = seq_len(size), to = seq_len(size) %% size + 1L)
    cells$to[fixed] <- which(fixed)
  } else {
    check_dense_size(size, "A fit of every move", 4)
    free <- spec$allowed %||% matrix(TRUE, size, size)
    free[fixed, ] <- FALSE
    diag(free) <- !spec$continuous & (diag(free) | fixed)
    cells <- matrix_cells(free)[c("from", "to")]
  }
  if (spec$continuous) {
    blank <- new_continuous_chain(rate_matrix(cells, 1, states))
    return(replace(blank, "parameters", list(cells)))
  }
  chances <- 1 / tabulate(cells$from, size)[cells$from]
  matrix <- cells_matrix(
    cells$from, cells$to, chances, states, size > most_dense_states
  )
  if (spec$order == 1L) {
    return(new_chain(matrix))
  }
  rows <- rep_len(seq_len(size), size^spec$order)
  new_higher_order_chain(matrix[rows, , drop = FALSE], states, spec$order)
}

# The records of `sample` for the model `blank`, which varies as `spec` says.
sample_records <- function(sample, spec, blank) {
  paths <- sample$paths
  if (!is.null(spec$by)) {
    keys <- list2DF(sapply(spec$by, \(key) "", simplify = FALSE))
    blank <- new_varying_chain(list(blank), keys)
    # A last interval may outlast the group that it begins in.
    blank$after <- "hold"
    blank$running <- spec$running %||% data_speeds(list(data = paths), spec$by)
  }
  if (is.null(paths)) {
    return(count_records(sample$counts, blank))
  }
  scale_weights(read_records(paths, blank, "x", spec$across_gaps))
}

# A data frame of the moves of `records` from one known state to the next: the
# `row` where each ends, `from`, `to`, `n`, and any survey `weight`.
record_moves <- function(records) {
  rows <- records$rows
  weight <- records$units$weight[rows$unit]
  known <- which(!is.na(rows$state))
  row <- known[-1L]
  before <- known[-length(known)]
  kept <- rows$sight[row] %in% sights[c("visit", "entry")] & weight[row] > 0 &
    !is.na(rows$history[before])
  row <- row[kept]
  moves <- list(
    row = row, from = rows$history[before[kept]], to = rows$state[row],
    n = records$units$n[rows$unit[row]]
  )
  if (!is.null(records$paths$weights)) moves$weight <- weight[row]
  list2DF(moves)
}

# With more groups than this, and fewer moves in each, a number is no grouping.
most_numeric_groups <- 100
least_group_moves <- 10

# The groups of `records` under `spec`: their `size`, the labels of their
# `keys`, and the `ranks` among them of the rows where a move begins.
fit_groups <- function(records, spec) {
  rows <- records$rows
  if (is.null(spec$by)) {
    return(list(size = 1L, ranks = rep.int(1L, nrow(rows))))
  }
  keys <- records$keys[spec$by]
  begins <- which(
    duplicated(rows$unit, fromLast = TRUE) & stats::complete.cases(keys) &
      c(rows$sight[-1L], 0L) %in% sights[c("visit", "entry", "pass")] &
      records$units$weight[rows$unit] > 0
  )
  if (length(begins) == 0L) {
    abort("Every move of {.arg x} lacks a value of {.arg by}.", "covariate")
  }
  distinct <- distinct_keys(take_rows(keys, begins))
  size <- nrow(distinct$keys)
  numbers <- names(Filter(function(values) {
    is.numeric(values) && length(unique(values)) > most_numeric_groups
  }, distinct$keys))
  if (length(numbers) > 0L &&
    sum(records$units$n[rows$unit[begins]]) < least_group_moves * size) {
    abort(c(
      "{.arg by} would fit {format_count(size)} separate chains, most of them to
       a move or two.",
      i = "For the effect of a number, use {.code formula = ~ {numbers[1L]}}.
           For groups, cut it into a few ranges."
    ), "covariate")
  }
  check_fit_size(length(records$model$states), spec, size)
  labels <- key_labels(distinct$keys)
  if (anyNA(labels) || anyDuplicated(key_ranks(labels))) {
    abort(c(
      "Each value of {.arg by} needs a label of its own.",
      x = "Some are empty, or differ only beyond their fifteenth digit.",
      i = "Fill in or round the covariates."
    ), "covariate")
  }
  ranks <- replace(rep(NA_integer_, nrow(rows)), begins, distinct$ranks)
  list(size = size, keys = labels, ranks = ranks)
}

# The fit by group whose members are `chains`, fitted to the moves `by_group`
# (both lists) of `records`. `counts` and `spec` are those of the whole.
grouped_fit <- function(chains, by_group, records, counts, spec) {
  states <- counts$states
  own_spec <- replace(spec, "by", list(NULL))
  members <- Map(function(chain, moves) {
    moves$from <- latest_states(moves$from, length(states))
    new_fit(chain, new_counts(states, moves, new_design("unknown")), own_spec)
  }, chains, by_group)
  fit <- new_fit(new_varying_chain(members, records$model$keys), counts, spec)
  fit$running <- records$model[["running"]]
  fit$converged <- all(vapply(chains, `[[`, NA, "converged"))
  fit
}
