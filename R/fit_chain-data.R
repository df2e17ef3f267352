# The data of a fit: its sample.

# What the user asks for: the `sample` of the data `x`, the `spec` and the
# number of `threads`. `reading` and `settings` (lists) are the dots and the
# other arguments of fit_chain(). A `latent` (logical) fit may have a formula
# for its `membership`. If its states are `hidden` (logical), the request has
# `allowed` and `absorbing` as they were given.
fit_request <- function(x, reading, settings, latent = FALSE, membership = NULL,
                        hidden = FALSE) {
  spec <- do.call(new_fit_spec, settings[names(formals(new_fit_spec))])
  spec <- with_formula(spec, settings, x, membership)
  check_combination(spec, settings$absorbing, latent)
  if (length(settings$absorbing) > 0L && !is.atomic(settings$absorbing)) {
    check_labels(settings$absorbing, "absorbing")
  }
  sample <- rlang::inject(read_sample(x, !!!reading,
    spec = spec, timed = settings$timed,
    absorbing = if (!hidden) settings$absorbing
  ))
  if (latent) {
    if (is.null(sample$paths)) abort_not_paths(x, "x")
    sample$paths <- as_trajectories(sample$paths, "x")
  }
  limits <- settings[c("allowed", "absorbing")]
  spec <- if (hidden) {
    match_spec(spec, NULL, NULL, sample)
  } else {
    match_spec(spec, limits$allowed, limits$absorbing, sample)
  }
  spec$running <- check_running(settings$running, spec_keys(spec))
  if (spec$connected) {
    sample <- connected_sample(sample)
    spec <- restrict_spec(spec, sample$counts$states)
  }
  threads <- check_whole(settings$threads, 1, 1024, arg = "threads")
  c(list(sample = sample, spec = spec, threads = threads), limits)
}

# The `counts` of `x`, and its `paths` if it has any. The dots, `timed` and
# `absorbing` are as in fit_chain(). `filters` says that the likelihood passes
# through missing states. A bare vector that needs only counting stays as it is.
read_sample <- function(x, ..., spec, timed, absorbing) {
  counted <- all(
    spec$order == 1L, is.null(c(spec_keys(spec), timed, absorbing)),
    ...length() == 0L,
    !spec$continuous, !spec$connected, !spec$across_gaps
  )
  if (counted && is_path(x)) {
    return(list(counts = transition_counts(x), paths = x, filters = FALSE))
  }
  if (!holds_paths(x, rlang::names2(list(...)))) {
    counts <- sample_counts(x, ...,
      spec = spec, timed = timed, absorbing = absorbing
    )
    return(list(counts = counts, filters = spec$continuous))
  }
  # Cutting at an exit would also drop the stays in it, which show follow-up.
  snapshots <- "every" %in% ...names() && length(absorbing) > 0L
  paths <- as_paths(x, "x", ...,
    timed = timed, absorbing = if (snapshots) absorbing, keys = spec_keys(spec),
    continuous = spec$continuous, gaps_ok = spec$across_gaps
  )
  count <- function(paths) {
    filters <- spec$continuous || is_incomplete(paths) ||
      spec$across_gaps && anyNA(paths$codes)
    counts <- followed_counts(paths, filters, spec$continuous)
    list(counts = counts, paths = paths, filters = filters)
  }
  sample <- count(paths)
  left <- paths$states[left_states(sample$counts$cells)]
  if (any(given_labels(absorbing) %in% left)) {
    sample <- count(as_paths(paths, "x", absorbing = absorbing))
  }
  check_sample(sample, spec, absorbing)
  check_some_moves(sample$counts, "x", x)
  sample
}

# Asks if the paths of `sample` contradict their recording or `spec`.
check_sample <- function(sample, spec, absorbing) {
  paths <- sample$paths
  if (!is.null(absorbing) && !any(paths$recording$hidden %in% absorbing)) {
    paths$recording$hidden <- NULL
  }
  timed_states(paths, spec)
  if (spec$continuous && isTRUE(paths$lost_times)) {
    abort(c(
      "{.arg x} was saved without its irregular times.",
      i = "Build it again with {.fn trajectories}."
    ), "time")
  }
  check_recording(paths, spec$continuous)
  if (sample$filters && (spec$reversible || spec$connected)) {
    abort(
      "{.arg reversible} and {.arg connected} use only the moves between known
       states, so they take no {.arg across_gaps}, {.arg timed} or
       {.arg censored}.", "combination"
    )
  }
}

# transition_counts(x, ...), if they are enough for `spec` and `timed`.
# Histories in a database are cut at any `absorbing` state that they leave.
sample_counts <- function(x, ..., spec, timed, absorbing) {
  if ("group" %in% ...names()) {
    abort("There is no argument {.arg group}: name the column in {.arg by}.")
  }
  by <- spec_keys(spec)
  splits <- !is_count_table(x) || is.data.frame(x) && all(by %in% names(x))
  count <- function(...) transition_counts(x, ..., by = if (splits) by)
  counts <- count(...)
  left <- counts$states[left_states(counts$cells)]
  if (!is_count_table(x) && any(given_labels(absorbing) %in% left)) {
    counts <- count(..., absorbing = absorbing)
  }
  check_complete(counts, "x")
  dated <- spec$continuous && !isFALSE(counts$recording$timed %||% FALSE)
  needs <- c(
    order = spec$order > 1L, across_gaps = spec$across_gaps,
    timed = dated || length(timed) > 0L && !isFALSE(timed),
    by = !all(by %in% strata_keys(counts))
  )
  if (any(needs)) {
    abort(c(
      "{.arg {names(which(needs))[1L]}} needs paths, and no {.arg lag}.",
      x = "These data were read as counts.",
      i = if (needs[["by"]]) "Counts need strata by {.val {by}}."
    ), "combination")
  }
  if (spec$continuous && isTRUE(counts$design$irregular)) {
    abort(c(
      "These counts have lost their irregular times.",
      i = "For {.code continuous = TRUE}, give the paths."
    ), "time")
  }
  counts
}

# `sample` (from read_sample()) on its largest communicating class: the one with
# most states, and then with most moves. Moves into and out of it are dropped.
connected_sample <- function(sample) {
  counts <- sample$counts
  states <- counts$states
  cells <- counts$cells
  class <- cell_classes(cells, states)
  within <- cells$n * (class[cells$from] == class[cells$to])
  moves <- sum_by(within, class[cells$from], max(class))
  if (max(moves) == 0) {
    abort(c(
      "{.arg connected} leaves no move.",
      x = "The data never return to a state, and never stay in one."
    ), "empty")
  }
  kept <- class == order(-tabulate(class), -moves)[1L]
  if (all(kept)) {
    return(sample)
  }
  map <- replace(cumsum(kept), !kept, NA)
  recode <- function(moves) {
    moves[c("from", "to")] <- list(map[moves$from], map[moves$to])
    take_rows(moves, !is.na(moves$from + moves$to))
  }
  if (is.null(sample$paths)) {
    sample$counts <- new_counts(
      states[kept], recode(cells), new_design("unknown"), counts$notes,
      if (!is.null(counts$strata)) recode(counts$strata),
      lag = counts$lag, clock = counts$clock
    )
  } else {
    sample$paths$codes <- map[sample$paths$codes]
    sample$paths$states <- states[kept]
    sample$counts <- count_paths(sample$paths, weighted = TRUE)
  }
  sample$notes <- announce(paste(
    "Outside the largest communicating class, so dropped with",
    "{count_of(sum(cells$n) - sum(sample$counts$cells$n), 'move')}:",
    "{list_labels(states[!kept])}."
  ))
  sample
}

# The first `order` (number) states of `sample`, if all its paths share them.
common_start <- function(sample, order) {
  states <- sample$counts$states
  if (order == 1L) {
    starts <- unique(sample$counts$design$paths$start)
    return(if (length(starts) == 1L && !is.na(starts)) states[starts])
  }
  paths <- sample$paths
  first <- outer(path_begins(paths), seq_len(order) - 1L, `+`)
  starts <- unique(matrix(paths$codes[first], ncol = order))
  if (nrow(starts) == 1L && !anyNA(starts) && all(paths$lengths >= order)) {
    states[starts]
  }
}
