# The check of a fit's paths against its mixing time, for any kind of fit.

# check_path_length() for `model`, whose states `unused` (labels) play no part.
warn_short_paths <- function(model, unused = NULL) {
  if (!has_few_paths(model)) {
    return(NULL)
  }
  span <- if (traits(model)$continuous) {
    records <- fit_records(model)
    time <- records$rows$time
    sum(
      records$units$n * (time[records$units$last] - time[records$units$begin])
    )
  }
  check_path_length(model, fit_mixing_time(model), span, unused)
}

# The mixing time of `fit`, in its own moves or unit of time. NA if it varies,
# or is large.
fit_mixing_time <- function(fit) {
  about <- traits(fit)
  if (!is.null(about$by) || about$latent ||
    length(fit$states)^about$order > most_checked_states) {
    return(NA)
  }
  unfolded <- unfold_model(fit)
  time <- mixing_time(unfolded$chain, threads = 1L)
  exploring_time(time, unfolded$chain) / unfolded$rate / about$lag
}
