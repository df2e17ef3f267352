# Exactly dated moves, recast as the visits at which they would have been seen.

# `data` (from match_paths()), in which entry to the states `timed` (labels, or
# TRUE for all) is dated exactly, as if it were seen only at visits.
as_visits <- function(data, timed) {
  model <- data$model
  if (!is_continuous(model)) {
    abort("{.arg timed} is only for a model in continuous time.", "model")
  }
  if (!isTRUE(timed)) timed <- match_states(timed, model$states, "timed")
  if (isTRUE(timed) || length(timed) == length(model$states)) {
    return(on_grid(data))
  }
  left <- setdiff(timed, absorbing_states(model))
  if (length(left) > 0L) {
    abort(c(
      "{.arg timed} must name absorbing states, or be {.code TRUE} for all.",
      x = "The model leaves {list_labels(model$states[left])}."
    ), "model")
  }
  at_next_visit(data, timed)
}

# Each entry to `timed` (positions) is put off to the next visit. The time to
# that visit is taken from the other intervals that begin in the same state,
# since the state may go with how often a unit is seen.
at_next_visit <- function(data, timed) {
  from <- data$paths$codes
  living <- which(data$seen & !from %in% timed)
  exits <- next_codes(data$paths)[living] %in% timed
  split(data$keys$lag[living], from[living]) <- Map(completed_lags,
    split(data$keys$lag[living], from[living]), split(exits, from[living])
  )
  data$approximations <- if (any(exits)) {
    paste(
      "Each exactly timed exit was put off to the visit that would have come",
      "next, whose time was taken from the other intervals."
    )
  }
  data
}

# `lags` (numeric), where each that is cut short by one of the `exits` (logical)
# is replaced by one of the others that is at least as long.
completed_lags <- function(lags, exits) {
  pool <- sort(lags[!exits])
  # A long interval is less often survived, so it stands for more.
  hazard <- sum(exits) / sum(lags)
  weights <- c(0, cumsum(exp(hazard * (pool - max(pool, 0)))))
  shorter <- weights[findInterval(lags[exits], pool, left.open = TRUE) + 1L]
  drawn <- shorter + even_spread(sum(exits)) * (max(weights) - shorter)
  lags[exits] <- pmax(
    lags[exits], pool[findInterval(drawn, weights)], na.rm = TRUE
  )
  lags
}

# A grid's step is this share of the shortest mean stay, or of the median path.
grid_share <- c(stay = 0.2, path = 0.1)

# Complete paths, as seen at the times of a fine grid.
on_grid <- function(data) {
  paths <- data$paths
  begins <- path_begins(paths)
  ends <- path_ends(paths)
  spans <- paths$times[ends] - paths$times[begins]
  chains <- data$model[["chains"]] %||% list(data$model)
  rate <- max(vapply(chains, \(chain) max(-diag(chain$rates)), 0))
  step <- min(grid_share * c(1 / rate, stats::median(spans[spans > 0])))
  absorbed <- paths$codes[ends] %in% absorbing_states(data$model)
  lengths <- 1 + ifelse(absorbed, ceiling(spans / step), round(spans / step))
  check_schedule_size(sum(lengths))
  # The paths are laid end to end on one clock, a step apart.
  origins <- cumsum(lengths + 1) - lengths - 1
  own <- rep.int(seq_along(begins), ends - begins + 1)
  rows <- findInterval(
    sequence(lengths, origins),
    (paths$times - paths$times[begins][own]) / step + origins[own]
  )
  data$paths <- new_trajectories(paths$states, paths$codes[rows], lengths,
    notes = paths$notes
  )
  data$history <- data$paths$codes
  data$seen <- !is.na(next_codes(data$paths))
  data$keys <- take_rows(data$keys, rows)
  data$keys$lag <- step
  data$approximations <- paste0(
    "The exactly timed paths were read at intervals of ", format_number(step),
    ", which the counts refer to."
  )
  data
}
