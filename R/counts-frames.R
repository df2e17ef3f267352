# Paths from a long or a wide data frame.

# `frame` (data frame), with `id`, `time`, `state`, `states` and `na` as in
# trajectories(). `timing` (list) holds its `step`, `every` and `format`.
long_paths <- function(frame, id, time, state, timing, states, na) {
  columns <- long_columns(frame, id, time, state)
  if (nrow(frame) == 0L) abort_no_data("x")
  plain <- is.null(states) && is.null(na)
  coded <- (if (plain) factor_coding(columns$state)) %||%
    encode_states(list(columns$state), "x", states, na)
  units <- number_units(columns$id, nrow(frame))
  clock <- read_clock(columns$time, timing)
  laid <- lay_rows(units, clock, coded$codes)
  used <- laid$lengths > 0
  new_trajectories(coded$states, as.integer(laid$codes), laid$lengths[used],
    ids = units$ids[used], first = rep_len(laid$first, length(used))[used],
    times = laid$times, time_unit = clock$unit,
    notes = c(
      report_times(clock, laid),
      if (!is.null(laid$events)) report_events(clock, laid$events)
    )
  )
}

# The `id`, `time` and `state` columns of `frame`; the first two may be absent.
long_columns <- function(frame, id, time, state) {
  at <- long_positions(frame, id, time, state)
  columns <- lapply(at, function(column) frame[[column]])
  for (role in setdiff(names(at), "state")) {
    values <- columns[[role]]
    if (inherits(values, "POSIXlt")) values <- as.POSIXct(values)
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

wide_paths <- function(frame, id, columns, states, na) {
  chosen <- unclass(frame)[find_columns(frame, columns, "columns")]
  coded <- encode_states(chosen, "x", states, na)
  codes <- t(matrix(coded$codes, nrow(frame), length(chosen)))
  lengths <- numeric(nrow(frame))
  for (time in seq_along(chosen)) lengths[!is.na(codes[time, ])] <- time
  ids <- if (!is.null(id)) {
    frame[[find_column(frame, id, "id")]]
  } else if (.row_names_info(frame) > 0L) {
    rownames(frame)
  }
  recorded <- sequence(lengths, seq(1L, by = nrow(codes), along.with = lengths))
  new_trajectories(coded$states, codes[recorded], lengths, ids)
}
