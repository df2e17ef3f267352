# Whether the paths behind a fit are too short to show its long run.

# More paths than this are a panel, which need not outlast the mixing time.
most_long_paths <- 10

# The data must be this many times as long as the estimated mixing time. That is
# about ten times the upper end of its interval.
least_mixing_times <- 25

# Is `model` a fit to a few paths?
has_few_paths <- function(model) {
  if (!is_fit(model) || length(model$states) == 1L) {
    return(FALSE)
  }
  counts <- model$counts
  sum(counts$design$paths$n %||% fewest_starts(counts)) <= most_long_paths
}

# Warns if `fit` has few paths, and they are too short for its mixing `time`
# (number or NA), given their `span` (number) in the same unit. The states
# `unused` (labels) need no way out. Returns the caution, or NULL. `time` is
# evaluated only if it is needed.
check_path_length <- function(fit, time, span = NULL, unused = NULL) {
  if (!has_few_paths(fit)) {
    return(NULL)
  }
  counts <- fit$counts
  span <- span %||% (sum(counts$cells$n) / counts$lag %||% 1)
  left <- seq_along(fit$states) %in% left_states(counts$cells)
  unknown <- setdiff(fit$states[!left], c(fit[["absorbing"]], unused))
  caution <- if (length(unknown) > 0L) {
    paste0(
      "The data never leave ", list_labels(unknown), ", so they are too short ",
      "to show how the chain mixes, unless it is absorbed there."
    )
  } else if (all(left) && isTRUE(span < least_mixing_times * time)) {
    paste0(
      "The data are too short for their own mixing time. It is estimated as ",
      if (is.finite(time)) format_number(time, 4L) else "infinite",
      ", from a length of only ", format_count(span),
      ", and may be far longer."
    )
  }
  if (!is.null(caution)) {
    warn(c("{caution}",
      i = "Do not trust figures for the long run, or their intervals."
    ), "short_path")
  }
  caution
}

# The mixing `time` (number) of `chain` (ergodic_chain), as a measure of how
# long a path must be. A periodic chain never mixes, but is soon explored.
exploring_time <- function(time, chain) {
  periodic <- is.infinite(time) && sum(chain_classes(chain)$closed) == 1L
  if (periodic) length(chain$states) else as.double(time)
}

# On more states than this, the check would cost more than most questions do.
most_checked_states <- 500L
