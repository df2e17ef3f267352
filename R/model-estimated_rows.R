# What the analytics of an estimated chain rest on.

# The rule of thumb for the moves that a row needs, and fit_chain()'s default.
enough_moves <- 30

# The labels of the states of `fit` whose rows the data do not give, apart from
# those that are `unused` (labels). Such a row was made absorbing, or comes from
# a prior alone. Many paths that end early in a state, or many stays in it, show
# that it is an exit.
invented_states <- function(fit, unused = NULL) {
  counts <- fit$counts
  size <- length(fit$states)
  open <- setdiff(seq_len(size), left_states(counts$cells))
  open <- open[state_totals(counts)[open] < enough_moves]
  if (isTRUE(fit$spec$filtered) || traits(fit)$continuous ||
    has_prior(fit$spec)) {
    open <- intersect(open, absorbing_states(fit))
  }
  paths <- counts$design$paths
  if (length(open) > 0L && !is.null(paths)) {
    stays <- replace(paths$stays, is.na(paths$stays), 0)
    early <- which((ends_early(paths) | stays > 0) & !is.na(paths$end))
    ending <- min(sum(paths$n[paths$length > 1]) / sum(counts$cells$n), 0.5)
    arrivals <- sum_by(paths$n[early], paths$end[early], size)
    open <- open[
      arrivals[open] < 3 | ending^arrivals[open] > contradiction_risk
    ]
  }
  timed <- traits(fit)$recording$timed
  stated <- c(fit$spec$absorbing, unused, if (is.character(timed)) timed)
  if (size > 1L) {
    setdiff(fit$states[open], c(setdiff(stated, fit[["assumed"]]), unused))
  }
}

# Does each of `paths` (a design's data frame) end before both the longest path
# and the last period?
ends_early <- function(paths) {
  last <- paths$first + paths$length
  paths$length > 1 & paths$length < max(paths$length) & last < max(last)
}

# A sentence on the rows of `fit` that rest on few moves, other than the
# `unused` (labels), or NULL.
thin_rows_text <- function(fit, unused = NULL) {
  flags <- fit[["flags"]]
  seldom <- setdiff(flags$state[flags$flag == "seldom seen"], unused)
  if (length(seldom) > 0L) {
    paste0(
      "Few moves lie behind the estimated row of ", list_labels(seldom), "."
    )
  }
}

# The fits that `model` is, is made of or was derived from, as a list.
fits_behind <- function(model) {
  if (is_fit(model)) {
    list(model)
  } else if (!is.null(model[["derived"]])) {
    fits_behind(model$derived$source)
  } else {
    Filter(is_fit, model_members(model))
  }
}

# Asks about any row of `model` that was invented for want of data, since it can
# decide a result alone. The rows `unused` (labels) play no part.
check_rows <- function(model, unused = NULL) {
  for (fit in fits_behind(model)) {
    invented <- invented_states(fit, unused)
    if (length(invented) > 0L) {
      abort(c(
        "The data show no way out of {list_labels(invented)}, and too little to
         say that there is none.",
        x = "The fit has made that row absorbing, which decides the long run.",
        i = "If it cannot be left, fit with
             {.code absorbing = {deparse1(utils::head(invented, 6L))}}. If it is
             a slip or too rare to estimate, drop it with
             {.code connected = TRUE}."
      ), "invented_rows")
    }
  }
  thin <- if (is_fit(model)) thin_rows_text(model, unused)
  if (!is.null(thin)) inform("{thin} The result rests on it.")
}

# `times` (numeric), which `model` gives, with the name of any unit that its
# data gave it.
with_time_unit <- function(times, model) {
  about <- traits(model)
  unit <- about$unit %||% if (about$lag > 1) "step"
  if (is.null(unit)) {
    return(times)
  }
  if (!inherits(times, "ergodic_estimate")) {
    times <- new_approximation(times, "exact for the estimated matrix")
  }
  structure(times, unit = unit)
}

# The cautions that a summary of `chain` (ergodic_chain) needs, if it is an
# estimate.
estimate_cautions <- function(chain) {
  if (!is_estimate(chain)) {
    return(NULL)
  }
  invented <- unlist(lapply(fits_behind(chain), invented_states))
  lag <- traits(chain)$lag
  c(
    estimate_text(chain, paste(
      "Every figure and bound here is for the estimated matrix, and leaves out",
      "its sampling error. A move never seen may still be possible."
    )),
    if (length(invented) > 0L) {
      paste0(
        "The data show no way out of ", list_labels(invented), ". Such a row ",
        "is invented: it was made absorbing, which decides the long run."
      )
    },
    thin_rows_text(chain),
    if (lag > 1) paste("A step here is", lag, "steps of the data.")
  )
}

# That `chain` is an estimate, and then `more` (string).
estimate_text <- function(chain, more) {
  moves <- sum(chain[["counts"]]$cells$n)
  paste0(
    "The chain is an estimate",
    if (moves > 0) paste(", from", count_of(moves, "move")), ". ", more
  )
}

seldom_reversible <- paste(
  "An estimate is seldom exactly reversible, even if the chain behind the data",
  "is, so that is no evidence against it."
)
