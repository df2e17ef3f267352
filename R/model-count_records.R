# Counts as records, for the work that takes either. See model-records.R.

# The records of `counts` (the argument `arg`) for `model`: each cell is a unit
# that makes one move. Those of one stratum and state share their `copies`.
count_records <- function(counts, model, arg = "x") {
  by <- traits(model)$by
  check_has_strata(counts, by, arg)
  cells <- counts$strata %||% counts$cells
  if (length(by) > 0L) {
    first <- match(TRUE, stats::complete.cases(cells[by]), 1L)
    model <- with_states(model, take_rows(cells[by], first))
  }
  about <- traits(model)
  if (about$order > 1L || about$latent ||
    about$continuous && isTRUE(counts$design$irregular)) {
    abort(c(
      "This model needs the paths themselves, and {.arg {arg}} holds counts.",
      i = "Counts keep neither earlier states nor the times of visits."
    ), "design")
  }
  counts <- restate_counts(counts, model$states, arg, "the model")
  cells <- counts$strata %||% counts$cells
  absorbing <- absorbing_states(model)
  check_strata_keys(cells, by, absorbing)
  if (anyNA(cells[by])) {
    cells <- take_rows(cells, stats::complete.cases(cells[by]))
  }
  size <- nrow(cells)
  keys <- cells[setdiff(names(cells), cell_columns)]
  group <- data.table::frankv(c(keys, cells["from"]), ties.method = "dense")
  span <- if (about$continuous) {
    (counts$lag %||% 1) * period_length(counts)
  } else {
    1
  }
  state <- c(rbind(cells$from, cells$to))
  unit <- rep(seq_len(size), each = 2L)
  list(
    model = model, about = about, counts = counts, absorbing = absorbing,
    timed = integer(), sets = list(), filters = about$continuous,
    speeds = numeric(), keys = take_rows(keys, unit),
    rows = list2DF(list(
      unit = unit, time = rep(c(0, span), size), state = state,
      history = state, record = state, watched = rep(TRUE, 2L * size),
      sight = rep(c(sights$start, sights$visit), size)
    )),
    units = list2DF(list(
      begin = 2L * seq_len(size) - 1L, end = 2L * seq_len(size),
      last = 2L * seq_len(size), weight = cells$n, n = cells$n,
      copies = sum_by(cells$n, group, size)[group] * !duplicated(group)
    ))
  )
}

# Refuses moves in `strata` that lack one of the keys `by`. As with paths, the
# stays in the `absorbing` states (positions) need none.
check_strata_keys <- function(strata, by, absorbing) {
  for (key in by[vapply(strata[by], anyNA, NA)]) {
    idle <- strata$from == strata$to & strata$from %in% absorbing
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
