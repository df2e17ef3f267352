# The plan of some records: how each unit would have been observed, whatever it
# did. Replicates follow the plan. The data show all of it, except after an
# exit.

# `records` with the rows that were planned after each exit, and with the states
# at which recording may `stop`, the `censoring` of each row, and the
# `approximations` in all that. `settings` (list) has `stop` and `horizon` as in
# identity_test().
plan_records <- function(records, settings = list()) {
  by_time <- follows_by_time(records)
  shapes <- unit_shapes(records, by_time)
  counts <- records[["counts"]] %||%
    followed_counts(records$paths, records$filters, records$about$continuous)
  records$counts_text <- counts_text(counts)
  design <- counts$design
  counts$design$paths <- shapes
  if (by_time && !is.null(settings$horizon)) {
    abort(
      "{.arg horizon} counts visits. For dated moves, give {.arg until}.",
      "design"
    )
  }
  rules <- stopping_rules(
    counts, records$model, settings$stop %||% if (by_time) character(),
    settings$horizon
  )
  planned <- take_rows(rules$paths, order(rules$paths$unit))
  if (!is.null(rules$stop)) {
    ended <- which(rules$stop[shapes$end] == 1)
    records$units$end[ended] <- pmin(records$units$end, shapes$entered)[ended]
  }
  records <- take_units(records, planned$unit)
  records$units$n <- planned$n
  records$stop <- rules$stop
  records$tested <- replace(rules$counts, "design", list(design))
  records$approximations <- c(records$approximations, rules$approximations)
  records <- if (by_time) {
    follow_until(records, planned$length - 1)
  } else {
    add_visits(records, planned$length)
  }
  guessed <- guessed_keys(records)
  if (length(guessed) > 0L) {
    records$approximations <- c(records$approximations, paste0(
      "Where a path has no row, as after its exit, it was taken to keep its ",
      list_labels(guessed), "."
    ))
  }
  with_censoring(records)
}

# Are the units of `records` followed for a time, and not for some visits?
follows_by_time <- function(records) {
  rows <- records$rows
  records$about$continuous && length(records$timed) > 0L &&
    (length(records$timed) == length(records$model$states) ||
      !any(rows$sight == sights$visit & !begins_run(rows$unit)))
}

# Which rows of `records` are steps or visits, as against dated entries and
# cuts?
is_visit_row <- function(records) {
  rows <- records$rows
  counted <- !records$about$continuous | rows$sight <= sights$visit
  if (records$about$draws_first) counted[records$units$begin] <- FALSE
  counted
}

# The units of `records` in the form of a design's `paths`. Each also has its
# number as `unit`, the row where it `entered` its last state, and any `planned`
# length that `until` gives. If `by_time` (logical), lengths count time.
unit_shapes <- function(records, by_time) {
  rows <- records$rows
  units <- records$units
  known <- which(!is.na(rows$state))
  final <- known[pmax(findInterval(units$last, known), 1L)]
  run <- data.table::rleidv(list(rows$unit[known], rows$state[known]))
  entered <- known[match(run[match(final, known)], run)]
  began <- rows$time[units$begin]
  place <- if (by_time) {
    rows$time - began[rows$unit] + 1
  } else {
    visits <- cumsum(is_visit_row(records))
    visits - (visits - is_visit_row(records))[units$begin][rows$unit]
  }
  # An exit between two visits counts as the visit that would have come next.
  entry <- place[entered] + (!by_time & rows$sight[entered] == sights$entry)
  exits <- rows$state[final] %in% records$absorbing
  length <- pmax(place[units$last], entry * exits)
  continuous <- records$about$continuous
  stride <- if (continuous) 1 else step_time(records[["paths"]])
  shapes <- list2DF(list(
    start = rows$state[units$begin], end = rows$state[final], length = length,
    gaps = c("", "gap")[
      1L + seq_along(final) %in% rows$unit[is.na(rows$state)]
    ],
    n = units$n,
    first = units[["first"]] %||%
      if (continuous) began * by_time else round(began / stride),
    stays = pmax(length - pmax(entry, if (by_time) 1 else 2), 0),
    unit = seq_along(final), entered = entered
  ))
  until <- records[["paths"]]$until[units$path]
  if (!is.null(until) && (by_time || !continuous)) {
    spans <- (until - began) / stride
    shapes$planned <- 1 + if (by_time) spans else floor(spans + 1e-6)
  }
  shapes[names(units[["shape"]])] <- units[["shape"]]
  shapes
}

# `records` with only the `units` (positions, which may repeat).
take_units <- function(records, units) {
  own <- records$units
  if (identical(units, seq_len(nrow(own)))) {
    return(records)
  }
  own <- take_rows(own, units)
  sizes <- own$last - own$begin + 1L
  kept <- sequence(sizes, own$begin)
  shift <- cumsum(sizes) - own$last
  own[c("begin", "end", "last")] <- lapply(
    own[c("begin", "end", "last")], `+`, shift
  )
  records$rows <- take_rows(records$rows, kept)
  records$rows$unit <- rep.int(seq_along(units), sizes)
  records$keys <- take_rows(records$keys, kept)
  records$units <- own
  records
}

# `records`, in which each unit is watched for its `span` (numeric) at least.
follow_until <- function(records, spans) {
  time <- records$rows$time
  ends <- time[records$units$begin] + spans
  longer <- which(ends > time[records$units$last] + 1e-9 * spans)
  with_more_rows(records, list(
    unit = longer, time = ends[longer], sight = sights$pass, watched = TRUE
  ))
}

# `records`, in which each unit has `lengths` (numeric) steps or visits at
# least. The waits for further visits are taken in turn from those that were
# seen.
add_visits <- function(records, lengths) {
  rows <- records$rows
  visits <- which(is_visit_row(records))
  n <- pmax(lengths - tabulate(rows$unit[visits], length(lengths)), 0)
  if (all(n == 0)) {
    return(records)
  }
  check_records_size(nrow(rows) + sum(n))
  unit <- rep.int(seq_along(n), n)
  last <- rows$time[visits[findInterval(records$units$last, visits)]]
  first <- begins_run(unit)
  if (records$about$continuous) {
    waits <- sort(diff(rows$time[visits])[duplicated(rows$unit[visits])[-1L]])
    # The first must outlast the wait for the exit.
    waited <- (rows$time[records$units$end] - last)[unit] * first
    shorter <- findInterval(waited, waits)
    lags <- waits[
      shorter + ceiling(even_spread(sum(n)) * (length(waits) - shorter))
    ]
    lags <- pmax(lags, waited * (1 + 1e-6))
    uneven <- is_uneven(waits)
  } else {
    lags <- rep(step_time(records[["paths"]]), sum(n))
    uneven <- FALSE
  }
  elapsed <- cumsum(lags)
  time <- last[unit] + elapsed - (elapsed - lags)[first][cumsum(first)]
  until <- records[["paths"]]$until[records$units$path[unit]] %||% Inf
  kept <- time <= until + 1e-9 * abs(until) | length(records$timed) == 0L
  records$approximations <- c(
    records$approximations,
    if (uneven) {
      "The visits that paths would have had after their exit are unknown."
    },
    if (!records$about$continuous && anyNA(rows$state)) {
      "The gaps that paths would have had after their exit are unknown."
    }
  )
  with_more_rows(records, list(
    unit = unit[kept], time = time[kept], sight = sights$visit, watched = TRUE
  ))
}

# `records` with the `censoring` of each row. A visit shows whether it would
# have censored a set only if it found a state in that set. The other visits do
# so as often as those.
with_censoring <- function(records) {
  rows <- records$rows
  size <- length(records$model$states)
  visits <- rows$sight == sights$visit
  if (!any(rows$record[visits] > size, na.rm = TRUE)) {
    return(records)
  }
  censoring <- replace(rows$record, which(!visits | rows$record <= size), NA)
  guessed <- FALSE
  for (set in seq_along(records$sets)) {
    inside <- visits & rows$state %in% records$sets[[set]]
    share <- sum(censoring %in% (size + set))
    share <- share / max(share + sum(inside), 1)
    open <- which(visits & !inside & is.na(censoring))
    censoring[open[even_spread(length(open)) < share]] <- size + set
    guessed <- guessed || share > 0 && length(open) > 0L
  }
  records$rows$censoring <- censoring
  records$approximations <- c(records$approximations, if (guessed) {
    "Replicates miss or censor states as often as the data do."
  })
  records
}

# `n` (number) numbers in (0, 1), spread evenly in every stretch of them: the
# multiples of the golden ratio. They stand in for random draws.
even_spread <- function(n) {
  (seq_len(n) * (sqrt(5) - 1) / 2) %% 1
}
