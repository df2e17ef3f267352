# Paths from a long data frame.

# shape_paths() for a long `frame` (data frame).
long_paths <- function(frame, asked) {
  written <- written_arguments(frame)
  at <- long_positions(frame, asked)
  for (name in c("covariates", "weight", "until")) {
    asked[name] <- list(asked[[name]] %||% written[[name]])
  }
  kept_at <- find_kept(frame, asked)
  columns <- long_columns(frame, c(at, until = kept_at$until))
  if (nrow(frame) == 0L) abort_no_data("x")
  check_memory(nrow(frame) * row_bytes(at, kept_at, asked, columns$time),
    "Sorting these rows into paths"
  )
  units <- number_units(columns$id, nrow(frame))
  check_roles(frame, at, asked, unlist(kept_at))
  rows <- if (is.null(at$from)) {
    as_written <- identical(names(frame)[at$time], "time") &&
      is.null(asked$step) && is.null(asked$every)
    state_rows(columns, units, asked, if (as_written) written)
  } else {
    start_stop_rows(columns, units, asked)
  }
  shaped <- lay_table(rows, units$ids, asked)
  if (!is.null(written$filled) && is.null(asked$every)) {
    shaped$paths <- refill(shaped$paths, frame, shaped$row_of_code(), written)
  }
  kept <- keep_columns(shaped$paths, frame, asked, shaped$row_of_code(),
    of_row = replace(cumsum(shaped$used), !shaped$used, NA)[units$of_row]
  )
  c(kept, shaped["recording"])
}

# The bytes that each row of a long table takes to lay out, given the positions
# of its roles (`at`) and of its `kept` columns, the user's `asked` (lists), and
# its `time` (vector or NULL). Times that are not whole numbers take more.
row_bytes <- function(at, kept, asked, time) {
  whole <- is.null(time) || all_whole(utils::head(time, 1000L), -Inf)
  visits <- identical(asked$step %||% if (!whole) "irregular", "irregular")
  layout <- if (!is.null(at$from)) {
    210
  } else if (!is.null(asked$every)) {
    140
  } else if (visits || length(c(asked$recording, asked$until)) > 0L) {
    60
  } else if (whole) {
    16
  } else {
    28
  }
  layout + 10 * length(kept$covariates) +
    40 * any(lengths(kept[c("weight", "n", "until")]) > 0L)
}

# The rows of a table with a state in each, ready to be laid out: their `units`,
# their `clock`, and their `codes` into `states`. `columns` (list) are by role,
# and `written` (list or NULL) is from written_arguments().
state_rows <- function(columns, units, asked, written) {
  timing <- asked[c("step", "every", "format")]
  timing$step <- timing$step %||% written$step %||%
    if (isTRUE(asked$recording$visit)) "visit"
  moves <- isTRUE(asked$recording$timed) && is.null(timing$every) &&
    (is.null(timing$step) || identical(timing$step, "irregular") ||
      isTRUE(written$dated))
  if (!is.null(columns$end)) check_spell_timing(timing, columns$time)
  plain <- is.null(asked$states) && is.null(asked$na)
  coded <- (if (plain) factor_coding(columns$state)) %||%
    encode_states(list(columns$state), "x", asked$states, asked$na)
  if (!is.null(columns$time)) {
    timing$until <- unit_until(columns$until, columns$time, units, asked)
  }
  clock <- read_clock(spell_times(columns$time, columns$end), timing)
  if (!is.null(columns$end)) {
    clock <- spell_clock(clock)
  } else if (moves && !is.null(columns$time)) {
    clock[c("step", "moves")] <- list(NULL, TRUE)
    if (isTRUE(written$dated)) clock$keeps_exits <- is.na(coded$codes)
  } else if (isTRUE(asked$continuous) && is.null(timing$step)) {
    clock <- continuous_clock(clock, units)
  }
  c(coded, list(units = units, clock = clock))
}

# When observation ended, as the user wrote it: one time, or one for each of
# `units` from the column `until` (vector or NULL). NULL if it is not said.
unit_until <- function(until, time, units, asked) {
  if (!is.null(until)) {
    # A unit without rows needs no time, but must have one that can be read.
    values <- unit_values(until, units$of_row, units$n, "until", units$ids)
    replace(values, is.na(values), values[!is.na(values)][1L])
  } else if (isFALSE(asked$until) && !is.null(asked$every)) {
    rows <- order(read_times(time, asked$format)$values)
    time[replace(rep(1L, units$n), units$of_row[rows], rows)]
  } else if (is_given(asked$until)) {
    check_one_until(asked$until)
  }
}

# state_rows() for start-stop rows. It also gives the `row` of the table behind
# each.
start_stop_rows <- function(columns, units, asked) {
  implied <- list(step = "irregular", every = NULL, timed = TRUE, until = FALSE)
  stated <- asked[names(implied)]
  check_unused(
    stated[!mapply(identical, stated, implied)], "not start-stop rows"
  )
  coded <- encode_states(columns[c("from", "to")], "x", asked$states, asked$na)
  each <- seq_along(units$of_row)
  to <- coded$codes[-each]
  if (!is.null(columns$status)) to[!ends_in_move(columns$status, to)] <- NA
  if (is.null(asked$states)) {
    check_no_censoring_label(coded$states[setdiff(to, coded$codes[each])])
  }
  clock <- read_clock(spell_times(columns$time, columns$end), asked["format"])
  dated <- interval_rows(units$of_row, coded$codes[each], to, clock,
    facts = function(row) row_facts(units, clock, row)
  )
  units$of_row <- units$of_row[dated$row]
  clock[c("time", "step", "moves", "keeps_exits")] <- list(
    clock$time[dated$time], NULL, TRUE, is.na(dated$code)
  )
  list(
    states = coded$states, codes = dated$code, units = units, clock = clock,
    row = dated$row
  )
}

# The `paths` of `rows` (from state_rows()), and what they add to the
# `recording`. It also says which units were `used`, and has a function that
# gives the `row_of_code`.
lay_table <- function(rows, ids, asked) {
  clock <- rows$clock
  absorbing <- asked$recording$absorbing
  if (length(absorbing) > 0L) {
    clock$final <- as.integer(rows$codes) %in% which(rows$states %in% absorbing)
  }
  # Under these, a likelihood uses what lies on both sides of a gap.
  clock$bridged <- isTRUE(asked$gaps_ok) || is_given(asked$recording$timed)
  laid <- lay_rows(rows$units, clock, rows$codes)
  row_of_code <- function() {
    lay_rows(rows$units, clock, rows[["row"]] %||% seq_along(rows$codes))$codes
  }
  paths <- laid_paths(laid, clock, rows$states, ids)
  paths$notes <- as.character(c(
    report_times(clock, laid, isTRUE(asked$gaps_ok) || !is.null(asked$step)),
    if (!is.null(laid$events)) report_events(clock, laid$events),
    report_exits(laid$left)
  ))
  if (isTRUE(laid$gaps > 0)) {
    paths$filled <- is.na(if (anyNA(rows$codes)) row_of_code() else paths$codes)
  }
  used <- laid$lengths > 0
  recording <- if (!is.null(rows[["row"]])) list(timed = TRUE, closed = TRUE)
  if (!is.null(clock$every)) {
    recording <- snapshot_recording(paths, rows, laid$events, asked$recording)
  } else if (!is.null(clock$until)) {
    paths$until <- rep_len(clock$until, length(used))[used]
  }
  list(
    paths = paths, recording = recording, used = used, row_of_code = row_of_code
  )
}

# The fields of `recording` that change when `rows` of events become the
# snapshots `paths`. `events` (list) is from lay_events().
snapshot_recording <- function(paths, rows, events, recording) {
  if (!any(paths$lengths > 1) && events$late > 0) {
    abort(c(
      "No unit is followed from one whole {rows$clock$every} to the next.",
      i = "Give {.arg until}: when the log ends, which may be after its last
           event."
    ), "time")
  }
  if (is.null(recording$absorbing)) check_no_lost_exits(rows)
  cells <- run_counter(paths)$cells
  snapshot_fields(recording, paths$states, cells, events$replaced)
}

# Refuses `rows` of events in which the observation of units ends just as they
# enter a state that none leaves. Its period is not whole, so it would be lost.
check_no_lost_exits <- function(rows) {
  clock <- rows$clock
  if (length(clock$until) <= 1L) {
    return(invisible())
  }
  sorted <- history_rows(rows$units, clock)$rows
  unit <- rows$units$of_row[sorted]
  code <- as.integer(rows$codes)[sorted]
  moves <- which(!ends_run(unit) & code != c(code[-1L], NA))
  entries <- moves[!code[moves + 1L] %in% code[moves]] + 1L
  lost <- entries[clock$time[sorted[entries]] == clock$until[unit[entries]]]
  if (length(lost) > 0L) {
    abort(c(
      "Observation ends just as units enter
       {list_labels(rows$states[unique(code[lost])])}. No snapshot shows it.",
      i = "If histories end there, say so in {.arg absorbing}. If not, give
           {.code absorbing = character()}."
    ), "recording")
  }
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
  for (role in setdiff(names(at), c("state", "from", "to"))) {
    values <- plain_column(columns[[role]], paste0("The `", role, "` column"))
    if (role %in% c("id", "time", "end") && anyNA(values)) {
      abort_missing_key(role, which(is.na(values))[1L])
    }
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
