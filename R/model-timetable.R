# The matrices that take a model from its start to each of some later times.

# The rising times that the user's `steps` or `times` ask for. `width` (number)
# values will be kept for each.
asked_times <- function(steps, times, width) {
  if (is.null(steps) == is.null(times)) {
    abort("Give {.arg steps} or {.arg times}, and not both.")
  }
  if (!is.null(steps)) {
    if (is.numeric(steps) && (length(steps) > 1L || isTRUE(steps %% 1 > 0))) {
      abort(c(
        "{.arg steps} must be one whole number.",
        i = "For chosen steps, or for any times of a chain in continuous time,
             use {.arg times}."
      ))
    }
    steps <- check_whole(steps, 0, .Machine$integer.max - 1)
  } else if (!rises_strictly(times) || times[1L] < 0 || max(times) > 2^53) {
    abort(c(
      "{.arg times} must be rising numbers, and not negative.",
      x = "It is {describe(times)}."
    ), "time")
  }
  n_rows <- if (is.null(steps)) length(times) else steps + 1
  check_memory(
    (8 * width + 120) * n_rows + 64 * width,
    paste("A table of", count_of(n_rows, "row"), "by", format_count(width)),
    "Keep fewer rows with `times`."
  )
  as.double(times %||% 0:steps)
}

rises_strictly <- function(x) {
  is.numeric(x) && length(x) > 0L && is.null(dim(x)) && all(is.finite(x)) &&
    !is.unsorted(x, strictly = TRUE)
}

# How to reach the rising `times` (numeric) under the user's `at`. It extends
# `schedule` (from schedule_moves()). Each of the `regimes` is one of the
# `members` over one of the `lags`. `turns` has a regime for each move, or is
# empty if there is only one. `kept` counts the moves to each time, and `work`
# the multiplications of one pass.
plan_timetable <- function(schedule, times) {
  members <- schedule$members
  first <- model_members(schedule$model)[[members[1L]]]
  continuous <- is_continuous(first)
  if (!continuous && any(times != floor(times))) {
    abort(c(
      "{.arg times} must be whole steps, since the chain is in discrete time.",
      i = "For the times between them, use {.fn continuous_chain}."
    ), "time")
  }
  entries <- count_entries(first[["rates"]] %||% first$matrix)
  if (continuous) entries <- length(first$rates)
  kept <- times
  lags <- 1
  changes <- length(members) > 1L
  leaps <- continuous || !changes && suits_powers(first, times)
  if (leaps && max(times) > 0) {
    ends <- sort(unique(c(0, times, if (changes) seq_len(max(times)))))
    kept <- match(times, ends) - 1
    lags <- diff(ends)
    if (changes) members <- members[floor(ends[-length(ends)]) + 1]
  }
  regime <- members + max(members) * as.double(match(lags, lags))
  new <- !duplicated(regime)
  c(schedule[setdiff(names(schedule), "members")], list(
    members = rep_len(members, length(new))[new],
    lags = rep_len(lags, length(new))[new],
    turns = if (sum(new) > 1L) match(regime, regime[new]) else integer(),
    kept = kept, times = times, entries = entries,
    work = entries * max(kept, 1)
  ))
}

# Are dense powers of `chain` (a model in discrete time) a quicker way to
# `times` (numeric) than single steps?
suits_powers <- function(chain, times) {
  size <- nrow(chain$matrix)
  gaps <- unique(diff(c(0, times)))
  size <= most_spectrum_states && max(gaps) > 1 &&
    sum(log2(gaps + 1)) * (size^3 + 1e5) <
      count_entries(chain$matrix) * max(times)
}

# Refuses `task` (string) if it takes more `work` (number) than the limit.
check_work <- function(work, task) {
  if (work > work_limit()) {
    abort(c(
      "{task} needs about {format_number(work, 2L)} multiplications.",
      x = "The limit is {format_number(work_limit(), 2L)}.",
      i = "To allow more, set {.code options(ergodic.max_work)}."
    ), "limit")
  }
}

# Refuses `task` (string) if its `plan` (from plan_timetable()) would take too
# much work or memory.
check_plan <- function(plan, task) {
  check_work(plan$work, task)
  first <- model_members(plan$model)[[plan$members[1L]]]
  size <- NROW(first[["rates"]] %||% first$matrix)
  entries <- if (any(plan$lags != 1)) size^2 else plan$entries
  bytes <- 24 * length(plan$lags) * entries + 60 * size
  if (bytes > small_copy) check_memory(bytes, task)
}

# The matrix of each regime of `plan` (from plan_timetable()), with the chains
# of `model`. Within a lag, paths stop at the histories `stops` (positions).
plan_matrices <- function(plan, model, stops = integer()) {
  Map(function(chain, lag) {
    if (is_continuous(chain)) {
      chain$rates[stops, ] <- 0
      transition_matrices(chain, lag)
    } else if (lag == 1) {
      step_matrix(chain)
    } else {
      matrix_power(stopped_matrix(step_matrix(chain), stops), lag)
    }
  }, model_members(model)[plan$members], plan$lags)
}

# `x` (stochastic matrix) in dense form, with the rows `stops` made absorbing.
stopped_matrix <- function(x, stops) {
  x <- convert_matrix(x, sparse = FALSE)
  x[stops, ] <- 0
  x[cbind(stops, stops)] <- 1
  x
}

# The positions of the histories of `model` that end in `states` (positions).
histories_ending <- function(model, states) {
  size <- length(model$states)
  c(outer(states, size * (seq_len(size^(model_order(model) - 1L)) - 1L), `+`))
}

# `model`, which a function may define, with its states known. `at` is from
# check_at().
with_states <- function(model, at) {
  if (length(model$states) > 0L) {
    return(model)
  }
  tabulate_chains(model, list2DF(lapply(at, `[`, 1L)))
}
