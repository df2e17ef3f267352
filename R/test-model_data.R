# Data for a test against a model with many contexts: from paths, or from counts
# with strata, in one form.
#
# The form is a list of the `model`, the pooled `counts`, the `units`, and the
# rows of the units, one after another:
# - `units` is like a design's `paths`, with the first `history` of each and the
#   row where it does `begin`;
# - each row has `keys` (data frame), a `time`, whether its state is `known`,
#   and whether the move from it is `seen`;
# - the moves are in `history` and `to` (by row), or else in `strata`.

# `x` (the user's data, the argument `arg`) in that form, for `model`.
model_data <- function(x, model, settings, arg) {
  if (!is_count_table(x)) {
    return(path_data(model_paths(x, model, arg), model, settings, arg))
  }
  counts <- as_counts(x, arg)
  check_needs_paths(list(
    across_gaps = if (settings$across_gaps) TRUE, timed = settings$timed
  ))
  strata_data(counts, model, arg)
}

path_data <- function(paths, model, settings, arg) {
  data <- match_paths(paths, model, arg)
  if (!is.null(settings$timed)) data <- as_visits(data, settings$timed)
  paths <- data$paths
  data$known <- !is.na(paths$codes)
  data$units <- path_units(paths, data$history)
  data$counts <- count_paths(paths)
  data$time <- row_times(paths)
  data$clock <- data$counts$clock
  data$to <- next_codes(paths)
  if (settings$across_gaps && !is_continuous(data$model)) {
    if (model_order(data$model) > 1L) {
      abort("{.arg across_gaps} is only for chains of order 1.", "model")
    }
    known <- which(data$known)
    data$to[known] <- c(paths$codes[known[-1L]], NA)
    data$seen <- data$known
  }
  if (!any(data$seen) || nrow(data$units) == 0L) abort_no_data(arg, paths)
  check_keys_known(data$keys, data$units$begin, paths)
  data$approximations <- c(
    data$approximations, unname(model_copy_doubts(paths, data$model))
  )
  data
}

# The units of `paths` (trajectories), each from its first whole `history`
# (integer, by code) to its last state. Those without a move are left out.
path_units <- function(paths, history) {
  path <- path_numbers(paths)
  whole <- which(!is.na(history))
  begin <- whole[!duplicated(path[whole])]
  known <- which(!is.na(paths$codes))
  run <- data.table::rleidv(list(path[known], paths$codes[known]))
  last <- which(!duplicated(path[known], fromLast = TRUE))
  last <- last[match(path[begin], path[known[last]])]
  end <- known[last]
  entered <- pmax(known[match(run[last], run)], begin + 1L)
  units <- list2DF(list(
    start = paths$codes[begin], end = paths$codes[end],
    length = end - begin + 1, gaps = character(length(begin)),
    n = rep(1, length(begin)),
    first = paths$first[path[begin]] + sequence(paths$lengths)[begin] - 1,
    stays = pmax(end - entered, 0), history = history[begin], begin = begin
  ))
  take_rows(units, end > begin)
}

# The same form from `counts`. Their design has the keys of each unit if they do
# not change along it. Otherwise each move is taken for a unit of its own.
strata_data <- function(counts, model, arg) {
  by <- model[["by"]]
  check_has_strata(counts, by, arg)
  if (is_varying(model)) model <- require_chains(model, counts$strata[by])
  if (model_order(model) > 1L ||
    (is_continuous(model) && isTRUE(counts$design$irregular))) {
    abort(c(
      "This model needs the paths themselves, and {.arg {arg}} holds counts.",
      i = "Counts keep neither earlier states nor the times of visits."
    ), "design")
  }
  counts <- restate_counts(counts, model$states, arg, "the model")
  strata <- (counts$strata %||% counts$cells)[c(by, cell_columns)]
  check_strata_keys(strata, by, model)
  data <- if (has_path_keys(counts, by)) {
    design_rows(counts, by)
  } else {
    single_move_rows(strata, by, counts$design)
  }
  data$units$history <- data$units$start
  data$seen <- data$known & c(data$known[-1L], FALSE)
  if (is_continuous(model)) {
    data$keys$lag <- strata$lag <- period_length(counts)
  }
  c(data, list(model = model, counts = counts, strata = strata))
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

# Refuses moves in `strata` that lack one of the keys `by`. As with paths, the
# stays in a state that is absorbing in `model` need none.
check_strata_keys <- function(strata, by, model) {
  for (key in by[vapply(strata[by], anyNA, NA)]) {
    idle <- strata$from == strata$to & strata$from %in% absorbing_states(model)
    n <- sum(strata$n[is.na(strata[[key]]) & !idle])
    if (n > 0) {
      abort(c(
        "The covariate {.val {key}} is missing in {count_of(n, 'move')}.",
        i = "Fill it in, or make the state of those rows missing too."
      ), "covariate")
    }
  }
}

check_has_strata <- function(counts, by, arg) {
  lacking <- setdiff(by, strata_keys(counts))
  if (length(lacking) > 0L) {
    abort(c(
      "The model varies by {.val {lacking}}, and the counts in {.arg {arg}} are
       not split by that.",
      i = "Give the paths, or count them with {.code by = {deparse1(by)}}."
    ), "covariate")
  }
}

# The units and rows of the design of `counts`, with the keys `by` (character).
design_rows <- function(counts, by) {
  units <- take_rows(counts$design$paths, counts$design$paths$length > 1)
  check_schedule_size(sum(units$length))
  unit <- rep.int(seq_len(nrow(units)), units$length)
  paths <- list(
    lengths = units$length, first = units$first, clock = counts$clock,
    covariates = take_rows(units[setdiff(by, clock_keys)], unit)
  )
  keys <- path_keys(paths, by)
  if ("step" %in% intersect(by, names(units))) {
    keys$step <- keys$step + units$step[unit] - 1
  }
  units <- units[c("start", "end", "length", "gaps", "first", "n", "stays")]
  units$begin <- path_begins(paths)
  gaps <- gap_positions(units$gaps)
  ends <- matrix(as.double(unlist(gaps)), 2L)
  from <- rep.int(units$begin, lengths(gaps) / 2) + ends[1L, ] - 1
  known <- rep(TRUE, length(unit))
  known[sequence(ends[2L, ] - ends[1L, ] + 1, from)] <- FALSE
  units$gaps <- ""
  list(
    units = units, keys = keys, time = row_times(paths),
    known = known, clock = counts$clock
  )
}

# A unit of one move for each row of `strata`, of counts with that `design`.
single_move_rows <- function(strata, by, design) {
  if (anyNA(strata[by])) {
    strata <- take_rows(strata, stats::complete.cases(strata[by]))
  }
  size <- nrow(strata)
  cohort <- design$kind != "unknown" && all(design$paths$length <= 2)
  list(
    units = list2DF(list(
      start = strata$from, end = rep(NA_integer_, size), length = rep(2, size),
      gaps = character(size), n = strata$n, stays = numeric(size),
      first = key_ranks(strata[intersect(by, "time")]),
      begin = 2 * seq_len(size) - 1
    )),
    keys = take_rows(strata[by], rep(seq_len(size), each = 2L)),
    time = rep(0:1, size), known = rep(TRUE, 2 * size),
    approximations = if (!cohort) {
      paste(
        "The counts do not say which keys each path went through, so the moves",
        "out of each state were held fixed. For a guaranteed level, give the",
        "paths."
      )
    }
  )
}
