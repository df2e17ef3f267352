# The fit of any model that a vector of parameters describes.

# Several starts are tried on at most this many rows, and only the best on all.
most_search_rows <- 5e4

# Two starts have reached one maximum if they end this near in log-likelihood.
same_maximum <- 0.01

# The best start may use up its iterations this many more times.
most_resumptions <- 5L

# The information is found at once for this many parameters, and else when
# asked.
most_eager_parameters <- 200L

# The best fit from `starts` (list of known models of one form) for `request`
# (from fit_request()) under `spec`. `tidy` (function) puts the labels of a
# model in order. The search ends once `enough` (number) starts agree, if few do
# not.
fit_parametric <- function(starts, request, spec = request$spec,
                           tidy = identity,
                           enough = Inf) {
  threads <- request$threads
  fit <- parametric_fit(starts[[1L]], request$sample, spec)
  records <- fit_records(fit)
  if (nrow(records$units) == 0L) abort_no_data("x", fit$data)
  panel <- new_panel(records, free = TRUE, exact = TRUE)
  found <- search_starts(panel, starts, threads, enough)
  model <- with_theta(starts[[1L]], found$theta)
  finer <- with_needed_stride(model, panel$keys)
  if (!is.null(finer)) {
    panel <- own_panel(parametric_fit(finer, request$sample, spec))
    found[c("theta", "converged", "log_likelihood")] <-
      search_starts(panel, list(finer), threads)[
        c("theta", "converged", "log_likelihood")
      ]
    model <- with_theta(finer, found$theta)
  }
  check_fit_converged(found$converged)
  fit <- parametric_fit(tidy(model), request$sample, spec)
  panel$process <- panel_model(panel, fit)$process
  size <- length(panel$process$theta)
  moves <- records$rows$unit[
    records$rows$sight %in% sights[c("visit", "entry")]
  ]
  fit[c("converged", "log_likelihood", "search", "df", "n_moves")] <- list(
    found$converged, found$log_likelihood, found$search,
    size - length(pinned_parameters(panel$process)),
    sum((records$units$n * (records$units$weight > 0))[moves])
  )
  if (size <= most_eager_parameters || !traits(fit)$latent) {
    fit[c("covariance", "flat")] <- fit_curvature(pooled_panel(panel), threads)
  }
  fit$notes <- as.character(c(
    data_notes(fit$counts, spec$continuous), request$sample$notes,
    unkeyed_note(records)
  ))
  fit$cautions <- parametric_cautions(fit)
  if (traits(fit)$latent) {
    fit <- map_inner(fit, \(x) replace(x, "estimated", TRUE))
  }
  fit
}

# `model` as a fit of `sample` (from read_sample()) under `spec`.
parametric_fit <- function(model, sample, spec) {
  fit <- new_fit(model, sample$counts, spec)
  class(fit) <- c("ergodic_parametric_fit", class(fit))
  paths <- sample$paths
  if (!traits(fit)$draws_first) fit["start"] <- list(common_start(sample, 1L))
  fit$timing <- fit_timing(sample$counts, spec)
  fit$data <- paths
  if ("time" %in% traits(fit)$by && !is.null(paths)) {
    fit$origin <- user_times(min(row_times(paths)), paths)
    if (is.object(fit$origin)) fit$origin <- NULL
  }
  fit
}

# The core's best fit of `panel` from `starts`, with the `search`: how many were
# `tried`, and how many `reached` it. The rest is as in fit_parametric().
search_starts <- function(panel, starts, threads, enough = Inf) {
  # A move that the data lack is held at zero, and takes no part.
  seen <- starts[[1L]][["moves"]]$seen
  if (!is.null(seen)) panel$process$moves$base[!seen] <- 0
  whole <- part <- pooled_panel(panel)
  share <- most_search_rows / length(whole$lag)
  if (length(starts) > 1L && share < 1 &&
    length(whole$units$begin) * share > 100) {
    part$units <- lapply(
      whole$units, `[`, even_spread(length(whole$units$begin)) < share
    )
  }
  fits <- list()
  for (start in starts[cli::cli_progress_along(starts, "Trying the starts")]) {
    fits <- c(fits, list(fit_panel(part, model_theta(start), threads)))
    values <- vapply(fits, `[[`, 0, "log_likelihood")
    reached <- sum(values >= max(values) - same_maximum & is.finite(values))
    if (reached >= max(enough, length(fits) / 2)) break
  }
  best <- check_possible(fits[[which.max(values)]])
  # The best start goes on with all the data, and for longer if it needs to.
  for (round in seq_len(most_resumptions)) {
    if (best$converged && (round > 1L || identical(part, whole))) break
    theta <- model_theta(with_theta(starts[[1L]], best$theta))
    best <- check_possible(fit_panel(whole, theta, threads))
  }
  c(best, list(search = c(tried = length(fits), reached = reached)))
}

# `panel` with its equal moves as one unit each, if all are steps between known
# states.
pooled_panel <- function(panel) {
  process <- panel$process
  at <- which(panel$sight == sights$visit)
  if (process$continuous || !process$direct ||
    any(panel$sight == sights$pass) ||
    any(panel$record[at] > process$n_recorded) ||
    ncol(process$moves$design) * nrow(process$moves$design) > length(at)) {
    return(panel)
  }
  moves <- distinct_keys(list2DF(list(
    regime = panel$regime[at], from = panel$record[at - 1L],
    to = panel$record[at]
  )))
  n <- nrow(moves$keys)
  weight <- panel$units$weight[findInterval(at, panel$units$begin)]
  list(
    process = process, lag = rep(c(0, 1), n), watched = rep(TRUE, 2L * n),
    regime = rep(moves$keys$regime, each = 2L),
    record = c(rbind(moves$keys$from, moves$keys$to)),
    sight = rep(c(sights$start, sights$visit), n),
    units = list(
      begin = 2L * seq_len(n) - 1L, end = 2L * seq_len(n),
      weight = sum_by(weight, moves$ranks, n)
    )
  )
}

# `model` with the shorter stride that its fitted rates need at `keys`, or NULL
# if its own will do.
with_needed_stride <- function(model, keys) {
  chains <- inner_chains(model)
  stride <- min(vapply(chains, needed_stride, 0, keys))
  if (stride < 0.8 * (chains[[1L]][["stride"]] %||% Inf)) {
    map_inner(model, \(chain) replace(chain, "stride", stride))
  }
}

# The note on the rows of `records` that lack a covariate, or NULL.
unkeyed_note <- function(records) {
  if (is.null(records$unkeyed)) {
    return(NULL)
  }
  # A row at which a record ends needs none.
  lacking <- which(!stats::complete.cases(records$path_keys))
  rows <- records$rows
  ends <- rows$state %in% records$absorbing |
    !duplicated(rows$unit, fromLast = TRUE)
  n <- length(setdiff(lacking, rows$source[ends]))
  if (n > 0L) {
    announce(paste(
      "A covariate is missing in {count_of(n, 'row')}.",
      if (records$about$latent) {
        paste(
          "Those that come first in a path are left out, and the others keep",
          "its last value."
        )
      } else {
        "The moves that begin there are left out."
      }
    ))
  }
}

# Warns of the reasons to distrust the parametric `fit`, and returns them.
parametric_cautions <- function(fit) {
  latent <- traits(fit)$latent
  loose <- unidentified(fit)
  aliased <- unique(unlist(lapply(
    c(inner_chains(fit), fit["membership"]), \(x) x[["predictor"]]$aliased
  )))
  cautions <- c(
    aliased = if (length(aliased) > 0L) {
      paste0(
        "The other terms determine ", list_labels(aliased),
        ", which is left out."
      )
    },
    unidentified = if (any(loose)) {
      paste0(
        "The data cannot identify these estimates",
        if (!latent) ", as a move never happens in some group or has no data",
        ": ", list_labels(estimate_names(estimates(fit))[loose]),
        ". They are given as NA, and the others stand."
      )
    },
    search = if (fit$search[["reached"]] == 1L && fit$search[["tried"]] > 1L) {
      paste(
        "Only one start reached this maximum, so there may be a higher one.",
        "Try more `starts`."
      )
    }
  )
  for (class in names(cautions)) warn("{cautions[[class]]}", class)
  unname(as.character(cautions))
}
