# The keys of each row of some records, also where the data have none: in a gap,
# or after an exit. There a covariate holds its last value, unless it runs with
# time, or all units share it.

# How much each of `keys` (data frame, by code) of `paths` rises in a unit of
# time, for a model with the traits `about`. Those that stay are left out.
record_speeds <- function(paths, keys, about) {
  covariates <- setdiff(about$by, clock_keys)
  running <- about$running
  if (is.null(running)) {
    running <- running_in_data(paths, keys[covariates])
    if (about$continuous && length(running) > 0L) {
      ask_running(names(running), paste(
        "That is what the data show, and rates would then change between the",
        "records."
      ))
    }
  } else if (about$continuous) {
    for (key in names(running)) {
      check_runs(paths, keys[[key]], key, running[[key]])
    }
  }
  clock <- paths[["clock"]]
  runs <- "time" %in% about$by && is.null(c(clock$period, clock$labels))
  c(if (runs) c(time = 1), running)
}

# How the known `values` (numeric, by code) of `paths` `rise` from the first of
# each path, in the time that has `elapsed`.
rises_in_paths <- function(paths, values) {
  known <- which(!is.na(values))
  path <- path_numbers(paths)[known]
  first <- known[match(path, path)]
  later <- known > first
  times <- row_times(paths)
  list(
    rise = (values[known] - values[first])[later],
    elapsed = (times[known] - times[first])[later]
  )
}

# What a year's age rises by in a day, a week, a month, a quarter and a year.
usual_speeds <- 1 / c(365.25, 52.18, 12, 4, 1)

# The speed, by name, of each of `covariates` (data frame, by code) that rises
# steadily in all of `paths`, to within its own rounding.
running_in_data <- function(paths, covariates) {
  speeds <- vapply(Filter(is.numeric, covariates), function(values) {
    seen <- rises_in_paths(paths, values)
    speed <- sum(seen$rise * seen$elapsed) / sum(seen$elapsed^2)
    if (!isTRUE(speed > 0)) {
      return(0)
    }
    misses <- function(speed) abs(seen$rise - speed * seen$elapsed)
    if (max(misses(speed)) <= 1e-6 * max(seen$rise)) {
      return(signif(speed, 7L))
    }
    speed <- c(usual_speeds[abs(usual_speeds / speed - 1) < 0.03], speed)[1L]
    rounded <- function(unit) {
      all(abs(seen$rise / unit - round(seen$rise / unit)) < 1e-6)
    }
    unit <- Find(rounded, 10^-(0:4), nomatch = 0)
    steady <- misses(speed) <= unit + 0.01 * speed * seen$elapsed
    # A flag that is raised once also rises to within its rounding.
    if (mean(steady) >= 0.99 && max(seen$rise) > 2 * unit) speed else 0
  }, 0)
  speeds[speeds > 0]
}

# Refuses the `values` (by code) of `key` (string) in `paths`, if they do not
# rise at the `speed` (number) that the model says.
check_runs <- function(paths, values, key, speed) {
  seen <- if (is.numeric(values)) rises_in_paths(paths, values)
  share <- sum(seen$rise) / (speed * sum(seen$elapsed))
  # Whole numbers may each be off by one.
  if (!is.numeric(values) || isTRUE(abs(share - 1) > 0.1 +
    3 * sqrt(length(seen$rise)) / (speed * sum(seen$elapsed)))) {
    abort(c(
      "{.val {key}} is {.arg running}, so it must rise by
       {format_number(speed)} with each unit of the data's time.",
      x = if (is.numeric(values)) {
        "It rises by {format_number(share * speed)}."
      } else {
        "It is not a number."
      },
      i = "Give its value at each row, and the times in the same unit."
    ), "running")
  }
}

# Refuses `records` if a move begins from a known state without its keys. The
# stays of an absorbed path need none, and often lack them.
check_move_keys <- function(records) {
  if (!anyNA(records$path_keys)) {
    return(invisible())
  }
  rows <- records$rows
  goes_on <- seq_len(nrow(rows)) < records$units$end[rows$unit] &
    c(rows$sight[-1L], 0L) != sights$gap
  begins <- !is.na(rows$state) & goes_on | !duplicated(rows$unit) &
    !rows$state %in% records$absorbing
  check_keys_known(
    records$path_keys, stats::na.omit(rows$source[begins]), records$paths
  )
}

# A data frame of `keys` (data frame, by code of the paths) at each row of
# `records`. A value that a row with a known state lacks is filled in only if
# `everywhere` (logical).
row_keys <- function(records, keys = records$path_keys, everywhere = TRUE) {
  rows <- records$rows
  keys <- take_rows(keys, rows$source)
  first <- !duplicated(rows$unit)
  for (key in names(keys)[vapply(keys, anyNA, NA)]) {
    values <- keys[[key]]
    told <- !is.na(values) | first |
      !everywhere & !is.na(rows$state) & !is.na(rows$source)
    open <- which(!told)
    last <- last_true(told)[open]
    values[open] <- if (key == "time") {
      user_times(signif(rows$time[open], 12L), records$paths)
    } else if (key == "step") {
      visits <- cumsum(!records$about$continuous | rows$sight != sights$pass)
      values[last] + visits[open] - visits[last]
    } else if (key %in% names(records$speeds)) {
      elapsed <- rows$time[open] - rows$time[last]
      signif(values[last] + records$speeds[[key]] * elapsed, 12L)
    } else {
      shared <- shared_rows(values, rows$time, rows$time[open])
      values[ifelse(is.na(shared), last, shared)]
    }
    keys[[key]] <- values
  }
  keys
}

# If all units have the same of `values` (vector) at each of their `times`
# (numeric), a row that has it at each of the times `wanted`. Otherwise NA.
shared_rows <- function(values, times, wanted) {
  known <- which(!is.na(values))
  row_at <- function(wanted) known[match(wanted, times[known])]
  shared <- sum(duplicated(times[known])) >= length(known) / 2 &&
    all(values[row_at(times[known])] == values[known])
  if (shared) row_at(wanted) else rep(NA_integer_, length(wanted))
}

# The names of the keys of `records` whose values at rows without data are only
# a guess: covariates that change, and neither run nor are shared.
guessed_keys <- function(records) {
  rows <- records$rows
  names <- setdiff(
    names(records$path_keys), c(clock_keys, names(records$speeds))
  )
  Filter(x = names, function(key) {
    values <- records$path_keys[[key]][rows$source]
    open <- is.na(values) & duplicated(rows$unit, fromLast = TRUE) &
      (!records$about$continuous | is.na(rows$source))
    told <- !is.na(values)
    any(open) && varies_within(values[told], rows$unit[told]) &&
      anyNA(shared_rows(values, rows$time, rows$time[open]))
  })
}

# Does `x` take two values within one of `groups` (both vectors)?
varies_within <- function(x, groups) {
  any(x != x[match(groups, groups)])
}

# What is learnt at a row, in the order of the core's Sight.
sights <- list(start = 1L, visit = 2L, entry = 3L, pass = 4L, gap = 5L)

# For each of `marks` (logical), the position of the last TRUE so far, or 0.
last_true <- function(marks) {
  cummax(seq_along(marks) * marks)
}
