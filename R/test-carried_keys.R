# The keys that a path would have had where it has no row: in a gap, or after
# its exit.

# `keys` (data frame) of planned moves, with their missing values filled in, and
# sentences on the `guesses` in that. Each move has its `place` (numeric) in a
# unit that does `begin` (numeric) at that row of `data`, from model_data().
carry_keys <- function(keys, place, begin, data) {
  guessed <- character()
  uneven <- anyNA(data$clock$step)
  lags <- rep(if (uneven) 1 else period_length(data), length(place))
  if (!is.null(keys[["lag"]])) {
    pool <- sort(data$keys$lag[data$seen])
    open <- which(is.na(keys$lag))
    keys$lag[open] <- pool[ceiling(even_spread(length(open)) * length(pool))]
    if (length(open) > 0L && pool[1L] < pool[length(pool)]) guessed <- "visits"
    lags <- keys$lag
  }
  elapsed <- cumsum(lags) - lags
  times <- data$time[begin] + elapsed - elapsed[seq_along(place) - place + 1]
  for (key in names(keys)[vapply(keys, anyNA, NA)]) {
    open <- which(is.na(keys[[key]]))
    carried <- switch(key,
      step = list(values = keys$step[open - place[open] + 1] + place[open] - 1),
      time = list(
        values = user_times(signif(times[open], 12L), data), guessed = uneven
      ),
      carry_covariate(keys[[key]], open, times, data$keys[[key]], data)
    )
    keys[[key]][open] <- carried$values
    if (isTRUE(carried$guessed)) guessed <- c(guessed, paste0("`", key, "`"))
  }
  list(keys = keys, guesses = if (length(guessed) > 0L) {
    paste0(
      "Where a path has no row, as after its exit, its ",
      paste(guessed, collapse = " and "), " had to be guessed."
    )
  })
}

# The `values` of a covariate at the `open` (positions) of `column` (vector),
# whose moves have these `times`, and whether they are `guessed`. They are not
# if, in the `recorded` (vector) column of `data`, the covariate grows at one
# rate in time, or is the same for all units at each time.
carry_covariate <- function(column, open, times, recorded, data) {
  last <- cummax(seq_along(column) * !is.na(column))[open]
  units <- data$units
  rows <- sequence(units$length - 1, units$begin)
  numbers <- if (is.numeric(recorded)) recorded else match(recorded, recorded)
  numbers[is.na(recorded)] <- NA
  rates <- stats::na.omit(diff(numbers)[rows] / diff(data$time)[rows])
  rate <- if (length(rates) > 0L) stats::median(rates) else 0
  values <- column[last]
  if (is.numeric(column) && rate != 0) {
    values <- signif(values + rate * (times[open] - times[last]), 12L)
  }
  if (length(rates) > 0L && all(abs(rates - rate) <= 1e-6 * abs(rate)) &&
    (is.numeric(column) || rate == 0)) {
    return(list(values = values))
  }
  known <- which(!is.na(recorded))
  at_time <- function(times) known[match(times, data$time[known])]
  if (anyDuplicated(data$time[known]) > 0L &&
    all(recorded[at_time(data$time[known])] == recorded[known])) {
    found <- at_time(times[open])
    values[!is.na(found)] <- recorded[found[!is.na(found)]]
    return(list(values = values, guessed = anyNA(found)))
  }
  list(values = values, guessed = TRUE)
}

# `n` (number) numbers in (0, 1), spread evenly in every stretch of them: the
# multiples of the golden ratio. They stand in for random draws.
even_spread <- function(n) {
  (seq_len(n) * (sqrt(5) - 1) / 2) %% 1
}
