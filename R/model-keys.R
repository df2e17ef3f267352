# The keys by which a model varies: their distinct values, and their labels.

# The distinct complete rows of `keys` (data frame) in order, and the `ranks` of
# all its rows among them.
distinct_keys <- function(keys) {
  ranks <- key_ranks(keys)
  first <- match(seq_len(max(ranks, 0L, na.rm = TRUE)), ranks)
  list(keys = take_rows(keys, first), ranks = ranks)
}

key_labels <- function(keys) {
  list2DF(lapply(keys, as_label))
}

# Each row of `keys` (data frame) as text such as "age = 50, sex = f".
key_text <- function(keys) {
  pairs <- Map(paste, names(keys), "=", key_labels(keys))
  do.call(paste, c(unname(pairs), sep = ", "))
}

# Refuses a missing value in the `rows` (positions) of `keys`, of `paths`.
check_keys_known <- function(keys, rows, paths) {
  for (key in names(keys)) {
    row <- rows[is.na(keys[[key]][rows])][1L]
    if (!is.na(row)) {
      path <- path_numbers(paths)[row] # nolint: object_usage_linter.
      abort(c(
        "The covariate {.val {key}} is missing where a move begins.",
        x = "See row {sequence(paths$lengths)[row]} of path
             {quoted(as_label(paths$ids[path] %||% path))}.",
        i = "Fill it in, or make the state of that row missing too."
      ), "covariate")
    }
  }
}

# `keys` (data frame) a time `elapsed` (numeric, for each row) later, if they
# rise at `speeds` (named numeric).
advance_keys <- function(keys, speeds, elapsed) {
  for (key in names(speeds)[speeds != 0]) {
    later <- keys[[key]] + speeds[[key]] * elapsed
    # Keys are matched by label, so the noise of the sum must go.
    keys[[key]][] <- if (is.object(later)) later else signif(later, 12L)
  }
  keys
}

# Where intervals that begin at `values` (numeric) of a key pass any of its
# rising `breaks` (numeric). They last for `spans` (numeric), and the key rises
# at `speed` (number). Gives each crossing's `interval`, and its `offset` in it.
crossings <- function(values, spans, speed, breaks) {
  values <- as.double(values)
  noise <- 1e-9 * speed * spans
  first <- findInterval(values + noise, breaks)
  last <- findInterval(values + speed * spans - noise, breaks, left.open = TRUE)
  n <- pmax(last - first, 0L)
  check_memory(120 * sum(n), "Following the rates between the records")
  interval <- rep.int(seq_along(values), n)
  list(
    interval = interval,
    offset = (breaks[sequence(n, first + 1L)] - values[interval]) / speed
  )
}

# The result of cut_intervals(), where the intervals are cut at `cuts` (list of
# results of crossings()). Each piece has the keys of its middle.
cut_pieces <- function(keys, spans, speeds, cuts = list()) {
  field <- function(name) unlist(lapply(cuts, `[[`, name), use.names = FALSE)
  interval <- c(seq_along(spans), field("interval"))
  offset <- c(numeric(length(spans)), field("offset"))
  if (length(interval) > length(spans)) {
    sorted <- order(interval, offset, method = "radix")
    interval <- interval[sorted]
    offset <- offset[sorted]
    keys <- take_rows(keys, interval)
  }
  last <- !duplicated(interval, fromLast = TRUE)
  lag <- replace(c(offset[-1L], 0), last, spans) - offset
  list(
    interval = interval, lag = lag,
    keys = advance_keys(keys, speeds, offset + lag / 2)
  )
}

# The user's `running` among the keys `by` (character), as in new_traits().
check_running <- function(running, by) {
  if (is.null(running)) {
    return(NULL)
  }
  if (!is.character(running) || !all(running %in% c(by, clock_keys))) {
    abort(c(
      "{.arg running} must name some of the keys {.val {by}}.",
      x = "It is {describe(running)}.",
      i = "If none rises with time, give {.code running = character()}."
    ), "key")
  }
  running <- setdiff(running, clock_keys)
  stats::setNames(rep(1, length(running)), running)
}

# The user's `breaks`, sorted, or NULL.
check_breaks <- function(breaks) {
  if (length(breaks) == 0L) {
    return(NULL)
  }
  if (!(is.numeric(breaks) || is_dated(breaks)) || !all(is.finite(breaks))) {
    abort(c(
      "{.arg breaks} must be finite times.",
      x = "It is {describe(breaks)}."
    ), "time")
  }
  sort(unique(as.double(breaks)))
}

# Asks whether the numeric keys `names` (character) rise with time. `evidence`
# (string or NULL) is what the data show.
ask_running <- function(names, evidence = NULL) {
  abort(c(
    "Say whether {.val {names}} rise{?s/} with time, as age does.",
    x = if (!is.null(evidence)) "{evidence}",
    i = "If so, give {.code running = {deparse1(names)}} where the model is
         made. If not, give {.code running = character()}."
  ), "running")
}
