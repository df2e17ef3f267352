#' The timescales on which a chain relaxes
#'
#' Each eigenvalue \eqn{\lambda} of a chain, other than the first, is a process
#' that dies away over \eqn{-1 / \log |\lambda|}{-1 / log |lambda|} steps. This
#' gives the slowest few. A process that never dies away, as in a periodic chain
#' or one with several closed classes, has an infinite timescale.
#'
#' With data, a chain is fitted to the pairs of states at each of `lags`, and
#' its timescales are multiplied by that lag. If the data are Markov, these do
#' not depend on the lag. Where the curves of `plot()` level off is the shortest
#' lag at which a Markov model is adequate. A timescale under the lag cannot be
#' resolved, and that region is shaded. The estimates have no intervals here:
#' for those, give one lag's fit to [chain_interval()].
#'
#' @section Method and accuracy:
#' Each communicating class is scaled by the square roots of its stationary
#' masses, and given to the QR algorithm. For a timescale over 1,000 steps it
#' is squared first, so stiff chains keep their relative accuracy. The
#' eigenvalues of a chain that is far from reversible can be ill-conditioned, as
#' [spectral_gap()] explains.
#'
#' A class of over 2,000 states of a sparse chain is solved by iteration, with a
#' error if that does not settle. Unless the chain is reversible, it finds the
#' eigenvalues nearest to 1. Those can miss a slow oscillation, and the result
#' says so.
#'
#' @param x A chain, any other model, or paths in a form that [trajectories()]
#'   takes. Counts from [transition_counts()] give their own lag only. A bare
#'   matrix is a chain, and so is a fit.
#' @param lags Rising whole numbers. For paths, by default up to ten lags, from
#'   1 to a tenth of the longest path or to 100. A chain has the same timescales
#'   at every lag.
#' @param k Whole number: how many timescales. By default 3, or all if there are
#'   fewer.
#' @param ... For paths, more arguments to [trajectories()]. The methods use
#'   none.
#' @param reversible,connected,absorbing For data, as in [fit_chain()].
#' @inheritParams kemeny_constant
#' @param object The result of `implied_timescales()`.
#' @return An `ergodic_timescales`: a list with `timescales`, `lags`, whether
#'   they come `from_data`, and `cautions`. `as.matrix()` gives the timescales,
#'   with a row for each lag and the slowest first. `as.data.frame()` has `lag`,
#'   `process` and `timescale`. They are in steps, or in the unit of the rates.
#' @section Cost:
#' A dense chain goes to [eigen()], whose time grows with the cube of the
#' states. That one call cannot be interrupted. A sparse chain of over 2,000
#' states is iterated instead.
#' @references Swope, W. C., Pitera, J. W. and Suits, F. (2004). Describing
#'   protein folding kinetics by molecular dynamics simulations. 1. Theory.
#'   *Journal of Physical Chemistry B*, 108, 6571-6581. \doi{10.1021/jp037421y}
#' @family chain analytics
#' @examples
#' wells <- rbind(c(0.98, 0.02, 0), c(0.3, 0.4, 0.3), c(0, 0.02, 0.98))
#' implied_timescales(wells)
#'
#' # Two states that are recorded as one are Markov only at longer lags.
#' path <- simulate(markov_chain(wells), length = 20000, seed = 1)
#' seen <- ifelse(path[[1]] == "1", "left", "right")
#' plot(implied_timescales(seen, lags = c(1, 2, 5, 10, 20)))
#' @export
implied_timescales <- function(x, lags = NULL, k = NULL, ...,
                               reversible = FALSE, connected = FALSE,
                               absorbing = NULL, at = NULL) {
  check_given(x)
  if (!is.null(lags) && !(rises_strictly(lags) && all_whole(lags, 1))) {
    abort(c(
      "{.arg lags} must be rising whole numbers, from 1 up.",
      x = "It is {describe(lags)}."
    ))
  }
  if (!is.null(k)) k <- check_whole(k)
  settings <- list(
    reversible = check_flag(reversible), connected = check_flag(connected),
    absorbing = absorbing
  )
  if (...length() > 0L || holds_data(x)) {
    if (!is.null(at)) abort("{.arg at} is for a chain that varies.")
    return(data_timescales(lagged_data(x, ...), lags, k, settings))
  }
  given <- c(reversible, connected, !is.null(absorbing))
  if (any(given)) {
    abort("{.arg {names(settings)[given]}} {?is/are} for data, not a chain.")
  }
  model <- chosen_member(as_model(x), at)
  k <- count_timescales(k, length(model$states)^model_order(model))
  check_rows(model)
  short <- warn_short_paths(model)
  found <- model_timescales(model, k)
  lags <- lags %||% traits(model)$lag
  new_timescales(
    rep(list(found$timescales), length(lags)), lags, FALSE,
    c(short, found$cautions)
  )
}

# `rows` (list) has the timescales at each of `lags`.
new_timescales <- function(rows, lags, from_data, cautions) {
  timescales <- do.call(rbind, rows)
  dimnames(timescales) <- list(as_label(lags), seq_len(ncol(timescales)))
  new_stored("ergodic_timescales",
    timescales = timescales, lags = as.double(lags), from_data = from_data,
    cautions = unique(as.character(cautions))
  )
}

# The user's `k` (number or NULL), for a chain on `size` (number) states.
count_timescales <- function(k, size) {
  k <- k %||% min(3, max(size - 1, 1))
  if (k >= size) {
    abort(c(
      "{.arg k} must be less than the number of states.",
      x = "It is {k}, for {count_of(size, 'state')}."
    ))
  }
  k
}

# The user's data `x` as counts or as trajectories, to which the dots go.
lagged_data <- function(x, ...) {
  if (inherits(x, "ergodic_counts")) {
    check_no_dots(...)
    return(check_counts(x, "x"))
  }
  check_passed_on(rlang::names2(list(...)), names(formals(trajectories)))
  step_paths(x, "x", ...)
}

# implied_timescales() for `data` (from lagged_data()). `settings` (list) go to
# fit_chain().
data_timescales <- function(data, lags, k, settings) {
  counted <- inherits(data, "ergodic_counts")
  own <- if (counted) data$lag %||% 1
  if (counted && !all(lags == own)) {
    abort(c(
      "These counts were made at a lag of {own}, and give no other.",
      i = "For other {.arg lags}, give the paths."
    ), "lag")
  }
  lags <- lags %||% own %||% default_lags(max(data$lengths))
  k <- count_timescales(k, length(data$states))
  found <- lapply(cli::cli_progress_along(lags, "Fitting"), function(i) {
    counts <- if (counted) data else count_paths(data, lags[i])
    if (nrow(counts$cells) == 0L && length(lags) > 1L) {
      caution <- paste("No two known states are", lags[i], "steps apart.")
      warn("{caution} That lag has no timescales.", "lag")
      return(list(timescales = rep(NA_real_, k), cautions = caution))
    }
    fit <- suppressMessages(do.call(fit_chain, c(list(counts), settings)))
    suppressMessages(check_rows(fit))
    own <- model_timescales(fit, min(k, length(fit$states) - 1L))
    dropped <- setdiff(data$states, fit$states)
    list(
      timescales = own$timescales[seq_len(k)],
      cautions = c(own$cautions, counts$notes, if (length(dropped) > 0L) {
        paste0("Not connected, so dropped: ", list_labels(dropped), ".")
      })
    )
  })
  field <- function(name) lapply(found, `[[`, name)
  new_timescales(
    field("timescales"), lags, TRUE, unlist(field("cautions"))
  )
}

# Up to ten lags, spread on a log scale, for paths of the `longest` (number).
default_lags <- function(longest) {
  last <- max(min(longest / 10, 100), min(longest - 1, 3), 1)
  unique(round(last^(0:9 / 9)))
}
