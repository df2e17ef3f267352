# Paths from a long or a wide data frame.

# `frame` (data frame), with `states` and `na` as in trajectories(). `roles`
# (list) holds its `id`, `time`, `state` and `end`, and `timing` (list) its
# `step`, `every` and `format`. `kept` (list) is as in collect_paths().
long_paths <- function(frame, roles, timing, states, na, kept = list()) {
  at <- long_positions(frame, roles)
  written <- written_arguments(frame)
  kept_at <- find_kept(frame, list(
    covariates = kept$covariates %||% written$covariates,
    weight = kept$weight %||% written$weight
  ))
  if (identical(names(frame)[at$time], "time") && is.null(timing$every)) {
    timing$step <- timing$step %||% written$step
  }
  columns <- long_columns(frame, at)
  if (nrow(frame) == 0L) abort_no_data("x")
  check_memory(16 * nrow(frame), "Sorting these rows into paths")
  if (!is.null(at$end)) check_spell_timing(timing, at$time)
  plain <- is.null(states) && is.null(na)
  coded <- (if (plain) factor_coding(columns$state)) %||%
    encode_states(list(columns$state), "x", states, na)
  units <- number_units(columns$id, nrow(frame))
  check_roles(frame, at, roles$id, unlist(kept_at))
  clock <- read_clock(spell_times(columns$time, columns$end), timing)
  if (!is.null(at$end)) clock <- spell_clock(clock)
  if (isTRUE(kept$continuous) && is.null(timing$step)) {
    clock <- continuous_clock(clock, units)
  }
  laid <- lay_rows(units, clock, coded$codes)
  paths <- laid_paths(laid, clock, coded$states, units$ids)
  paths$notes <- as.character(c(
    report_times(clock, laid),
    if (!is.null(laid$events)) report_events(clock, laid$events)
  ))
  keep_columns(paths, frame, kept_at,
    rows = lay_rows(units, clock, seq_len(nrow(frame)))$codes,
    of_row = cumsum(laid$lengths > 0)[units$of_row]
  )
}

# `clock` for a chain in continuous time, which has no gaps: whole numbers that
# `units` skip are the times of visits.
continuous_clock <- function(clock, units) {
  whole <- !is.null(clock$step) && !clock$dated && is.null(clock$end)
  clock$continuous <- TRUE
  if (whole && skips_periods(units, clock)) clock["step"] <- list(NULL)
  clock
}

# The columns of `frame` that are `at` (list of positions, by role).
long_columns <- function(frame, at) {
  columns <- lapply(at, function(column) frame[[column]])
  for (role in setdiff(names(at), "state")) {
    values <- columns[[role]]
    if (inherits(values, "POSIXlt")) values <- as.POSIXct(values)
    if (is_labelled(values)) values <- bare_values(values)
    if (inherits(values, "integer64")) values <- as.character(values)
    if (!is_path(values) || is.factor(values) && !is_sound_factor(values)) {
      abort(c(
        "The {.arg {role}} column must be a plain vector.",
        x = "It is {describe(values)}."
      ), "column")
    }
    if (anyNA(values)) abort_missing_key(role, which(is.na(values))[1L])
    columns[[role]] <- values
  }
  columns
}

# Numbers the units of `id` (vector or NULL, of `n_rows` values) in sorted
# order. Gives the unit `of_row`, their number `n`, and their `ids`. Some
# numbers may belong to no row.
number_units <- function(id, n_rows) {
  if (is.null(id)) {
    return(list(of_row = rep.int(1L, n_rows), n = 1L))
  }
  least <- if (is.integer(id) && !is.object(id)) min(id)
  if (isTRUE(least >= 0L)) {
    shift <- least - 1L
    n <- max(id) - as.double(shift)
    if (n <= n_rows / 2) {
      of_row <- if (shift == 0L) id else id - shift
      return(list(of_row = of_row, n = n, ids = seq_len(n) + shift))
    }
  }
  numbered <- core(cpp_number_values(list(id)))
  seen <- id[numbered$position]
  if (is.character(seen)) seen <- enc2utf8(seen)
  if ((is.character(seen) || is.factor(seen)) && any(seen == "")) {
    abort_missing_key("id", numbered$position[seen == ""][1L])
  }
  sorted <- order(seen, method = "radix")
  ranks <- integer(length(seen))
  ranks[sorted] <- data.table::rleidv(list(seen[sorted]))
  core(cpp_recode_in_place(numbered$codes, ranks))
  ids <- seen[sorted[!duplicated(ranks[sorted])]]
  list(of_row = numbered$codes, n = length(ids), ids = ids)
}

# `frame` has a path in each row. Its `columns` default to all but `id`.
wide_paths <- function(frame, id, columns, states, na) {
  id_at <- if (!is.null(id)) find_column(frame, id, "id")
  columns <- columns %||% setdiff(seq_along(frame), id_at)
  at <- find_columns(frame, columns, "columns")
  if (any(at == id_at)) {
    abort("{.arg columns} must leave out the column of {.arg id}.", "column")
  }
  coded <- encode_states(unclass(frame)[at], "x", states, na)
  codes <- t(matrix(coded$codes, nrow(frame), length(at)))
  lengths <- numeric(nrow(frame))
  for (time in seq_along(at)) lengths[!is.na(codes[time, ])] <- time
  recorded <- sequence(lengths, seq(1L, by = nrow(codes), along.with = lengths))
  new_trajectories(
    coded$states, codes[recorded], lengths, row_ids(frame, id_at)
  )
}

# The ids of the rows of `frame`: its `column` (position or NULL), or else any
# names that they were given.
row_ids <- function(frame, column) {
  if (is.null(column)) {
    return(if (.row_names_info(frame) > 0L) rownames(frame))
  }
  ids <- frame[[column]]
  if (is_labelled(ids)) bare_values(ids) else ids
}

# `x` (matrix) has a path in each row, and `id` may name a column.
matrix_paths <- function(x, id, states, na) {
  names <- fold_labels(colnames(x))
  is_moves <- all(c("from", "to") %in% names) && ncol(x) > 2L
  if (is_moves || ncol(x) > 1L && identical(names, fold_labels(rownames(x))) &&
    length(names) > 0L) {
    abort(c(
      "{.arg x} looks like a table of moves, and not like a path in each row.",
      i = "Give counts as a matrix of numbers, or as a data frame, to
           {.fn transition_counts}. For paths, list the {.arg columns}."
    ), "ambiguous")
  }
  id <- id %||% if ("id" %in% names) match("id", names)
  paths <- wide_paths(as.data.frame(x), id, NULL, states, na)
  if (is.null(id) && is.null(states)) {
    check_not_named(paths, "x", "give `id = 1` to `trajectories()`")
  }
  paths
}
