# Counts with strata as records, for a test against a model with many contexts.

# The records of `counts` (the argument `arg`) for `model`. Their design has the
# keys of each unit if those do not change along it, and the records then have
# the moves apart, as `strata`. Otherwise each move is a unit of its own.
strata_records <- function(counts, model, arg) {
  records <- count_records(counts, model, arg)
  counts <- records$counts
  by <- records$about$by
  if (has_path_keys(counts, by)) {
    strata <- (counts$strata %||% counts$cells)[c(by, cell_columns)]
    return(c(design_rows(records, counts, by), list(strata = strata)))
  }
  design <- counts$design
  if (design$kind == "unknown" || any(design$paths$length > 2)) {
    records$approximations <- paste(
      "The counts do not say which keys each path went through, so the moves",
      "out of each state were held fixed. For a guaranteed level, give the",
      "paths."
    )
  }
  size <- nrow(records$units)
  records$units$first <- key_ranks(
    take_rows(records$keys[intersect(by, "time")], records$units$begin)
  )
  records$units$shape <- list2DF(list(end = rep(NA_integer_, size)))
  records
}

# Does the design of `counts` say which keys `by` each path went through?
has_path_keys <- function(counts, by) {
  units <- counts$design$paths
  known <- function(key) !anyNA(units[[key]][units$length > 1])
  identical(counts$design$kind, "paths") &&
    all(setdiff(by, clock_keys) %in% names(units)) &&
    all(vapply(c("start", by), known, NA)) &&
    !("time" %in% by && anyNA(counts$clock$origin))
}

# `records` with the units and rows of the design of `counts`, which have the
# keys `by` (character). Of each unit's states they know only the first.
design_rows <- function(records, counts, by) {
  shapes <- take_rows(counts$design$paths, counts$design$paths$length > 1)
  check_records_size(sum(shapes$length))
  unit <- rep.int(seq_len(nrow(shapes)), shapes$length)
  paths <- list(
    lengths = shapes$length, first = shapes$first, clock = counts$clock,
    covariates = take_rows(shapes[setdiff(by, clock_keys)], unit)
  )
  keys <- path_keys(paths, by)
  if ("step" %in% intersect(by, names(shapes))) {
    keys$step <- keys$step + shapes$step[unit] - 1
  }
  begin <- as.integer(path_begins(paths))
  gaps <- gap_positions(shapes$gaps)
  ends <- matrix(as.double(unlist(gaps)), 2L)
  hidden <- sequence(
    ends[2L, ] - ends[1L, ] + 1,
    rep.int(begin, lengths(gaps) / 2) + ends[1L, ] - 1
  )
  sight <- replace(
    rep.int(sights$visit, length(unit)), c(begin, hidden + 1L), sights$start
  )
  state <- replace(shapes$start[unit], hidden, NA)
  last <- as.integer(path_ends(paths))
  records[c("paths", "path_keys", "keys")] <- list(paths, keys, keys)
  records$rows <- list2DF(list(
    unit = unit, source = seq_along(unit), time = row_times(paths),
    state = state,
    history = state, record = state, watched = rep(TRUE, length(unit)),
    sight = replace(sight, hidden, sights$gap)
  ))
  records$units <- list2DF(list(
    path = seq_along(begin), begin = begin, end = last, last = last,
    n = shapes$n,
    first = shapes$first
  ))
  records$units$shape <- shapes[c("end", "stays")]
  records$filters <- FALSE
  records
}

# `counts` (the argument `arg`) for a test against `model`: a list of the
# `model`, the `counts` on its states, and any `records` that it needs.
counts_for_test <- function(counts, model, arg) {
  about <- traits(model)
  check_single_steps(about)
  if (about$continuous &&
    !isFALSE(counts$recording$timed %||% about$recording$timed %||% FALSE)) {
    check_needs_paths(list(timed = TRUE))
  }
  if (!about$plain) {
    records <- strata_records(counts, model, arg)
    data <- list(
      model = records$model, records = records, counts = records$counts
    )
  } else {
    data <- list(
      model = model, counts = restate_counts(counts, model$states, arg)
    )
  }
  if (checks_recording()) {
    if (isTRUE(counts$design$irregular)) ask_about_steps()
    check_hidden_exits(intersect(
      counts$recording$hidden, data$model$states[absorbing_states(data$model)]
    ))
  }
  data
}
