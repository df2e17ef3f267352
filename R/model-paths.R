# The user's data as paths for a model: on its states, and with its keys.

# The user's data `x` (the argument `arg`) as paths for `model`. The dots are
# arguments of trajectories(). If `across_gaps` (logical), every row may be
# followed by a gap.
model_paths <- function(x, model, arg, ..., across_gaps = FALSE) {
  about <- traits(model)
  read <- function(continuous) {
    as_paths(x, arg, ...,
      keys = about$by, continuous = continuous, gaps_ok = across_gaps,
      recording = about$recording
    )
  }
  if (length(model$states) > 0L) {
    return(read(about$continuous))
  }
  # Only a first call of a function tells whether it gives rates.
  suppressMessages(model <- with_path_states(model, read(TRUE)))
  read(traits(model)$continuous)
}

# with_states() at the first `keys` of `paths` that are all known.
with_path_states <- function(model, paths,
                             keys = path_keys(paths, traits(model)$by)) {
  if (length(model$states) > 0L) {
    return(model)
  }
  first <- match(TRUE, stats::complete.cases(keys), 1L)
  check_keys_known(keys, first, paths)
  with_states(model, take_rows(keys, first))
}

# `paths` (trajectories, the argument `arg`) on the `states` of a model.
paths_on_states <- function(paths, states, arg) {
  if (identical(paths$states, states)) {
    return(paths)
  }
  paths <- drop_unseen_states(paths)
  codes <- if (length(paths$states) > 0L) {
    match_states(paths$states, states, arg, "the model")
  }
  paths[c("codes", "states")] <- list(as.integer(codes)[paths$codes], states)
  paths
}

# The positions of the timed states of `paths`, for a model with the traits
# `about`.
timed_states <- function(paths, about) {
  timed <- paths$recording$timed
  if (!isTRUE(timed)) {
    return(which(paths$states %in% if (is.character(timed)) timed))
  }
  if (!about$continuous && (is_visits(paths) || anyNA(paths$codes))) {
    abort(c(
      "The moves of these data are dated, and the chain is in discrete time.",
      i = "Use rates: {.fn continuous_chain}, or {.code continuous = TRUE} in a
           fit. Or take a snapshot of each period, with {.arg every}."
    ), "recording")
  }
  if (!is.null(paths$sets)) {
    abort(
      "With {.code timed = TRUE} no state is in doubt, so none can be
       {.arg censored}.", "recording"
    )
  }
  if (about$continuous) seq_along(paths$states) else integer()
}

# The time from one row of `paths` (trajectories or NULL) to the next, in
# discrete time.
step_time <- function(paths) {
  if (is.null(paths)) {
    return(1)
  }
  if (!is_visits(paths)) {
    return(period_length(paths))
  }
  mean(interval_range(paths$times, paths$lengths) %||% 1)
}

# The counts of `paths`, without weights. If a likelihood `filters` (logical)
# through their missing states, each known state follows the last known one.
followed_counts <- function(paths, filters, continuous) {
  if (filters && !isTRUE(paths$recording$timed) && anyNA(paths$codes)) {
    if (continuous) paths$times <- row_times(paths)
    paths <- keep_codes(paths, !is.na(paths$codes))
  }
  count_paths(paths, weighted = TRUE)
}

# The notes of `counts`. Those on how times became steps mean nothing in
# `continuous` (logical) time, so they are left out there.
data_notes <- function(counts, continuous) {
  if (!continuous) counts$notes
}

# The states that a censored record of `counts` may mean.
censored_states <- function(counts) {
  unlist(counts$recording$censored, use.names = FALSE)
}
