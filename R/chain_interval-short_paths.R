# The check of a fit's paths against its mixing time, for any kind of fit.

# On more states than this, the check would cost more than most questions do.
most_checked_states <- 500L

# check_path_length() for `fit`, whose states `unused` (labels) play no part.
warn_short_paths <- function(fit, unused = NULL) {
  check_path_length(fit, fit_mixing_time(fit),
    span = if (is_continuous(fit) && has_few_paths(fit)) observed_time(fit),
    unused = unused
  )
}

# The mixing time of `fit`, in its own unit. NA if it varies, or is large.
fit_mixing_time <- function(fit) {
  if (is_varying(fit) ||
    length(fit$states)^model_order(fit) > most_checked_states) {
    return(NA)
  }
  unfolded <- unfold_model(fit)
  time <- mixing_time(unfolded$chain, threads = 1L)
  exploring_time(time, unfolded$chain) / unfolded$rate
}

# The time between visits, in all, of `fit`, which is in continuous time.
observed_time <- function(fit) {
  sample <- list(counts = fit$counts, paths = fit[["data"]])
  moves <- sample_moves(sample, replace(fit_spec(fit), "by", list(NULL)))
  sum(moves$n * moves$lag)
}
