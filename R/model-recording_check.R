# The one check of data against the way in which they are said, or taken, to
# have been recorded. Where they contradict it, the user is asked. Nothing is
# guessed.

# A sign asks only if data that were recorded as assumed show it less often than
# this. All the signs together question well under 1% of such data.
contradiction_risk <- 5e-4

# Is the check to be made? The option is for data that are known to be sound.
checks_recording <- function() {
  check_flag(getOption("ergodic.check_recording", TRUE),
    arg = "options(ergodic.check_recording)"
  )
}

# Asks if `paths` (trajectories) contradict their recording, for a chain in
# `continuous` (logical) time or not. `absorbing` (labels or NULL) are the
# states that a model never leaves: by default those that the paths never do. If
# `strict` (logical), a step must always take the same time, as a known matrix
# needs.
check_recording <- function(paths, continuous = FALSE, absorbing = NULL,
                            strict = FALSE) {
  recording <- paths$recording
  timed <- recording$timed
  irregular <- !continuous && is_irregular(paths)
  doubtful <- any(
    continuous, irregular, !is.null(c(recording$hidden, timed))
  ) ||
    anyNA(paths$codes)
  if (!doubtful || !checks_recording()) {
    return(invisible(paths))
  }
  check_memory((if (continuous) 360 else 120) * length(paths$codes),
    "Checking how these paths were recorded"
  )
  intervals <- known_intervals(paths)
  moves <- take_rows(intervals, intervals$from != intervals$to)
  exits <- setdiff(seq_along(paths$states), moves$from)
  if (!is.null(absorbing)) exits <- which(paths$states %in% absorbing)
  check_hidden_exits(intersect(recording$hidden, paths$states[exits]))
  if (continuous) {
    if (!isFALSE(timed)) check_dating(paths, intervals, exits)
  } else if (irregular && !isTRUE(timed)) {
    if (strict || moves_grow_with_lag(intervals)) ask_about_steps()
    return(invisible(paths))
  } else if (is.null(timed)) {
    check_missed_exits(paths, intervals, intersect(exits, moves$to))
  }
  check_ends(paths, intervals, exits, continuous)
  invisible(paths)
}

# Asks if the observation of `paths` went on after their last rows.
check_ends <- function(paths, intervals, exits, continuous) {
  recording <- paths$recording
  if (!is.null(paths$until) || isTRUE(recording$closed)) {
    return(invisible())
  }
  some <- is.character(recording$timed)
  if (continuous) {
    if (isTRUE(recording$timed)) check_closing_rows(paths, exits)
    if (some) check_late_entries(paths, intervals, exits)
  } else if (some && is.null(recording$waves)) {
    check_last_waves(paths, intervals, exits)
  }
}

# The user's data `x` (the argument `arg`) as paths, for a method that needs
# only their moves from step to step. The dots are arguments of trajectories().
# `reference` is a chain that they are to be compared with, or NULL.
step_paths <- function(x, arg, ..., reference = NULL) {
  if (is.null(reference)) {
    paths <- check_recording(as_paths(x, arg, ...))
  } else {
    paths <- check_model_recording(
      model_paths(x, reference, arg, ...), reference
    )
  }
  timed_states(paths, list(continuous = FALSE))
  check_complete(
    list(incomplete = is_incomplete(paths), recording = paths$recording), arg
  )
  paths
}

# check_recording() of `paths` for `model`, whose time they must also share.
check_model_recording <- function(paths, model) {
  about <- traits(model)
  check_single_steps(about)
  unit <- time_unit(paths, about$continuous)
  own <- about$unit %||% if (about$continuous && about$estimated &&
    inherits(model, "ergodic_fit")) {
    "unit of its own data"
  }
  if (!is.null(unit) && !is.null(own) && unit != own) {
    abort(c(
      "The model's unit of time is one {own}, and that of the data is one
       {unit}.",
      i = "Give the times of the data in the model's unit, by {.arg step} or as
           numbers."
    ), "time")
  }
  absorbing <- model$states[absorbing_states(model)]
  check_recording(paths, about$continuous, absorbing, strict = TRUE)
}

# Refuses a model with the traits `about` if it was fitted at a lag.
check_single_steps <- function(about) {
  if (about$lag > 1) {
    abort(c(
      "The fit moves {about$lag} steps at once, and one step is needed here.",
      i = "Fit it without {.arg lag}, or take a root: {.code fit^1}."
    ), "lag")
  }
}

# The name of the unit of time of `x` (trajectories or counts), or in discrete
# time (`continuous` is FALSE) of its step. NULL unless its times are dates.
time_unit <- function(x, continuous) {
  clock <- x[["clock"]]
  if (!is.null(clock$period) || is.null(clock$unit)) {
    return(clock$period)
  }
  unit <- c(days = "day", secs = "second")[[clock$unit]]
  step <- if (continuous) 1 else clock$step %||% if (is.null(x$times)) 1
  if (isTRUE(step == 1)) unit
}

# A data frame of the intervals between successive known states of `paths`: the
# `path`, the states `from` and `to`, the `lag`, the `time` at the end, the
# `steps` that it spans, and whether it is the path's `last`.
known_intervals <- function(paths) {
  known <- which(!is.na(paths$codes))
  path <- path_numbers(paths)[known]
  same <- path[-1L] == path[-length(path)]
  later <- which(same) + 1L
  from <- known[later - 1L]
  to <- known[later]
  times <- row_times(paths)
  list2DF(list(
    path = path[later], from = paths$codes[from], to = paths$codes[to],
    lag = times[to] - times[from], time = times[to], steps = to - from,
    last = !c(same, FALSE)[later]
  ))
}

check_hidden_exits <- function(hidden) {
  if (length(hidden) > 0L) {
    abort(c(
      "The snapshots miss some entries to {list_labels(hidden)}, which the
       model never leaves.",
      x = "A later event of the same period replaced them.",
      i = "To end each history there, read the log with
           {.code absorbing = {deparse1(hidden)}}. If histories go on, give
           {.code absorbing = character()}."
    ), "recording")
  }
}

ask_about_steps <- function() {
  abort(c(
    "The visits are irregular, and a chain in discrete time makes one step from
     each to the next.",
    i = "If moves take time, use rates: {.fn continuous_chain}, or
         {.code continuous = TRUE} in a fit.",
    i = "If each row is one step, whatever its time, give
         {.code step = \"visit\"}. For a log of events, give {.arg every}."
  ), "recording")
}

# How much longer, on the log scale, are the `intervals` that have an `event`
# (logical) than others from the same state? Gives the `excess` over what is
# expected if the odds of an event grow as the lag to a `power`, and its `z`.
lag_score <- function(intervals, event, power) {
  group <- intervals$from
  x <- log(intervals$lag)
  total <- function(values) sum_by(values, group, max(group))[group]
  size <- tabulate(group)[group]
  x <- x - total(x) / size
  events <- tabulate(group[event], max(group))[group]
  if (power == 0) {
    excess <- sum(x[event])
    variance <- sum(events / size * (1 - events / size) * x^2)
    return(list(excess = excess, z = excess / sqrt(variance + 1e-6)))
  }
  odds <- exp(power * x)
  # The level of the odds is fitted by scaling, which converges quickly.
  level <- events / total(odds)
  for (round in seq_len(8L)) {
    chance <- level * odds / (1 + level * odds)
    expected <- total(chance)
    level <- level * (events + 1e-9) / (expected + 1e-9) *
      (pmax(size - expected, 0) + 1e-9) / (size - events + 1e-9)
  }
  variance <- chance * (1 - chance)
  centred <- x - total(variance * x) / pmax(total(variance), 1e-12)
  excess <- sum((event - chance) * centred)
  list(excess = excess, z = excess / sqrt(sum(variance * centred^2) + 1e-6))
}

# Do longer `intervals` end in a change of state more often?
moves_grow_with_lag <- function(intervals) {
  intervals <- take_rows(intervals, intervals$lag > 0)
  nrow(intervals) > 0L &&
    lag_score(intervals, intervals$from != intervals$to, 0)$z >
      stats::qnorm(contradiction_risk, lower.tail = FALSE)
}

# Asks if the `intervals` of `paths` show dated moves that are not `timed`, or
# visits that are. `exits` (positions) are never left.
check_dating <- function(paths, intervals, exits) {
  timed <- paths$recording$timed
  dated <- which(
    isTRUE(timed) | paths$states %in% if (is.character(timed)) timed
  )
  intervals <- take_rows(intervals, !intervals$from %in% exits)
  if (nrow(intervals) == 0L) {
    return(invisible())
  }
  if (length(dated) > 0L) check_not_visits(paths, intervals, dated)
  if (!isTRUE(timed)) {
    check_stays(intervals, !intervals$to %in% c(exits, dated))
    check_early_entries(paths, intervals, exits, dated)
  }
}

# Asks if the `living` (logical) among `intervals` are like those of a log. That
# repeats a state only to close a record, and visits do so at any time.
check_stays <- function(intervals, living) {
  stays <- intervals$from == intervals$to
  inner <- living & !intervals$last
  chance <- if (any(stays & living)) {
    stats::phyper(
      sum(stays & inner), sum(stays & living), sum(living & !stays), sum(inner)
    )
  } else {
    0.5^sum(living)
  }
  if (sum(stays & inner) <= 0.02 * sum(inner) && chance < contradiction_risk) {
    ask_about_timed(
      TRUE, "Within a record, a state hardly ever follows itself."
    )
  }
}

# Asks if `intervals` enter any state too soon for visits, other than those that
# are `dated` (positions).
check_early_entries <- function(paths, intervals, exits, dated) {
  stays <- intervals$from == intervals$to
  entered <- setdiff(intervals$to[!stays], dated)
  progress <- new_execution(label = "Checking the times")$progress
  columns <- as.list(intervals)[c("from", "to", "lag")]
  found <- Filter(x = entered, function(state) {
    progress(match(state, entered) / length(entered))
    own <- which(stays | intervals$to == state)
    has_early_entries(lapply(columns, `[`, own), state %in% exits)
  })
  if (length(found) > 0L) {
    all <- !all(found %in% exits) && all(intervals$to[!stays] %in% found)
    timed <- if (all) TRUE else paths$states[sort(c(dated, found))]
    ask_about_timed(timed, paste(
      "Entry to", list_labels(paths$states[sort(found)]), "comes sooner after",
      "the last record than a visit could find it."
    ))
  }
}

# Do those of `intervals` that change state end too soon for visits? A longer
# wait finds an `exit` (logical) about in proportion, and no move less often
# than a stay.
has_early_entries <- function(intervals, exit) {
  enters <- intervals$from != intervals$to
  limit <- stats::qnorm(contradiction_risk / 10)
  flat <- lag_score(intervals, enters, 0)
  if (flat$z < limit || !exit) {
    return(flat$z < limit)
  }
  rising <- lag_score(intervals, enters, 1)
  rising$z < limit && -rising$excess > flat$excess
}

# `timed` (TRUE or labels) is what the `evidence` (string) points to.
ask_about_timed <- function(timed, evidence) {
  abort(c(
    "Some moves seem to be dated exactly, and they are taken as found at
     visits.",
    x = "{evidence}",
    i = "If they are dated, give {.code timed = {deparse1(timed)}}. If every row
         is a visit, give {.code timed = FALSE}."
  ), "recording")
}

# Asks if entries to the `dated` states (positions) among `intervals` come at
# the times of visits. A dated entry is as likely at each moment at risk, so its
# share of all that time which has passed is uniform.
check_not_visits <- function(paths, intervals, dated) {
  enters <- intervals$from != intervals$to & intervals$to %in% dated
  visits <- !intervals$last & !enters
  if (sum(enters) < 10L || sum(visits) < nrow(intervals) / 4) {
    return(invisible())
  }
  passed <- unlist(lapply(unique(intervals$from[enters]), function(state) {
    own <- intervals$from == state
    sorted <- sort.int(intervals$lag[own], method = "quick")
    lag <- intervals$lag[own & enters]
    shorter <- findInterval(lag, sorted)
    (cumsum(sorted)[shorter] + lag * (length(sorted) - shorter)) / sum(sorted)
  }))
  # On a fine grid, dating a move at the next visit does no harm.
  matters <- mean(intervals$from != intervals$to) > 0.02
  excess <- mean(passed) - 0.5
  # Units that stop their visits also make late entries, but leave the early
  # ones.
  if (matters && mean(passed < 0.3) < 0.12 && excess > 0.15 &&
    excess * sqrt(12 * length(passed)) > 4.5) {
    abort(c(
      "The moves are {.arg timed}, but they come at the times of visits.",
      i = "If they were only found at a visit, give {.code timed = FALSE}, or
           name in it just the states whose entry is dated."
    ), "recording")
  }
}

# `evidence` (string) shows that observation went on after the last rows.
ask_about_until <- function(evidence) {
  abort(c(
    "Say when observation ended.",
    x = "{evidence}",
    i = "Give {.arg until}: one time, or a column with one for each unit. If
         each unit's did end at its last row, give {.code until = FALSE}."
  ), "recording")
}

# Asks if the dated `paths` lack closing rows, so that time at risk is lost.
check_closing_rows <- function(paths, exits) {
  ends <- path_ends(paths)
  begins <- path_begins(paths)
  times <- row_times(paths)
  last <- paths$codes[ends]
  moved <- (last != paths$codes[pmax(ends - 1, begins)]) %in% TRUE
  open <- !is.na(last) & !last %in% exits & (moved | ends == begins)
  lost <- sum(max(times) - times[ends[open]])
  # In a closed log a few units may enter too late for a second row.
  if (lost > 0.01 * sum(times[ends] - times[begins]) &&
    (any(open & moved) || mean(open) > 0.1)) {
    ask_about_until(paste(
      "The last row of", count_of(sum(open), "unit"), "begins a stay, and",
      "nothing says for how long it lasted."
    ))
  }
}

# Asks if timed entries among the `intervals` of `paths` were registered after
# the visits had ended: later than any visit, or after a longer wait than any.
check_late_entries <- function(paths, intervals, exits) {
  intervals <- take_rows(intervals, !intervals$from %in% exits)
  enters <- paths$states[intervals$to] %in% paths$recording$timed &
    intervals$from != intervals$to
  ends <- path_ends(paths)
  if (all(enters) || any(is.na(paths$codes[ends]))) {
    return(invisible())
  }
  entry <- row_times(paths)[cumsum(paths$lengths) - paths$lengths + 1]
  since <- intervals$time - entry[intervals$path]
  for (values in list(intervals$time, since, intervals$lag)) {
    late <- sum(values[enters] > max(values[!enters]) * (1 + 1e-9))
    if (late >= 5L && mean(enters)^late < contradiction_risk / 100) {
      ask_about_until(paste(
        count_of(late, "dated move"), "came later than any visit did, so the",
        "other units were still at risk after their last rows."
      ))
    }
  }
}

# The same in discrete time, where units miss waves and their exits are known.
check_last_waves <- function(paths, intervals, exits) {
  ends <- path_ends(paths)
  last <- paths$codes[ends]
  times <- row_times(paths)[ends]
  early <- !last %in% exits & times < max(times)
  found_later <- intervals$steps > 1L & intervals$to %in% exits
  if (!anyNA(last) && any(found_later) && mean(early) > 0.02) {
    ask_about_until(paste(
      "Exits are known of units that missed a wave, and",
      count_of(sum(early), "other unit"), "end before the last one."
    ))
  }
}

# Asks if the `intervals` of `paths` that cross a gap end in one of the `exits`
# (positions) too seldom. An exit at any missed step should be found after it.
check_missed_exits <- function(paths, intervals, exits) {
  intervals <- take_rows(intervals, !intervals$from %in% exits)
  size <- length(paths$states)
  steps <- take_rows(intervals, intervals$steps == 1L)
  gaps <- take_rows(
    intervals, intervals$steps > 1L & intervals$from %in% steps$from
  )
  n_exits <- sum(steps$to %in% exits)
  if (n_exits == 0L || nrow(gaps) == 0L || !is.null(paths$sets)) {
    return(invisible())
  }
  chances <- summed_matrix(
    steps$from, steps$to, 1 / tabulate(steps$from, size)[steps$from],
    paths$states
  )
  exited <- seq_len(size) %in% exits
  within <- as.double(exited)
  expected <- 0
  for (step in seq_len(min(max(gaps$steps), 50L))) {
    within <- pmax(as.vector(chances %*% within), exited)
    expected <- expected + sum(within[gaps$from[pmin(gaps$steps, 50L) == step]])
  }
  seen <- sum(gaps$to %in% exits)
  # Both counts are random, so they are compared as two binomial shares.
  share <- expected / (expected + n_exits)
  if (seen < 0.75 * expected &&
    stats::pbinom(seen, seen + n_exits, share) < contradiction_risk) {
    exits <- paths$states[exits] # nolint: object_usage_linter.
    abort(c(
      "Entry to {list_labels(exits)} seems to be known even where other states
       are missing.",
      x = "It follows a gap {count_of(seen, 'time')}, where about
           {format_count(expected)} would if any state could be missed. The
           moves between known states then overstate it.",
      i = "If it is never missed, give {.code timed = {deparse1(exits)}}.
           Otherwise give {.code timed = FALSE}."
    ), "recording")
  }
}
