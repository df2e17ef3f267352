# Where a chain starts: in one state, or by a distribution over its states.

# `start` (one label, or a numeric distribution) checked against `states`
# (character). Gives a label, or a distribution named by all the states.
check_start <- function(start, states) {
  start <- state_values(start, "start")
  if (is_distribution(start, states)) {
    chances <- stats::setNames(numeric(length(states)), states)
    chances[match_states(names(start) %||% states, states, "start")] <-
      pmax(start, 0)
    return(chances / sum(chances))
  }
  if (length(start) != 1L) {
    abort(c(
      "{.arg start} must be one state, or probabilities over the states that
       sum to 1.",
      x = "It is {describe(start)}."
    ), "states")
  }
  states[match_states(start, states, "start")]
}

# Numbers are labels where they can be, unless they are named by states.
is_distribution <- function(start, states) {
  sums_to_one <- is.numeric(start) &&
    isTRUE(all(start >= -rounding_error) && abs(sum(start) - 1) < 1e-6)
  if (!sums_to_one) {
    return(FALSE)
  }
  if (is.null(names(start))) {
    length(start) == length(states) && !all(as_label(start) %in% states)
  } else {
    all(names(start) %in% states) && !anyDuplicated(names(start))
  }
}

# The distribution, named by state, that `start` (NULL, a label or a
# distribution) gives for `chain` (ergodic_chain). NULL means the chain's own,
# else its first state.
start_chances <- function(chain, start = NULL) {
  states <- chain$states
  start <- check_start(start %||% chain$start %||% states[1L], states)
  if (is.numeric(start)) {
    return(start)
  }
  stats::setNames(as.double(states == start), states)
}

# The same as the position of one state, where a distribution will not do.
start_state <- function(chain, start = NULL) {
  possible <- which(start_chances(chain, start) > 0)
  if (length(possible) > 1L) {
    abort(c(
      "One start state is needed here, and the start is random.",
      i = "Name one with {.arg start}."
    ), "states")
  }
  unname(possible)
}

# `start` (a label or a distribution) in words.
start_text <- function(start) {
  if (is.character(start)) {
    paste("in", quoted(start))
  } else if (sum(start > 0) == 1L && !is.null(names(start))) {
    start_text(names(start)[start > 0])
  } else {
    paste("at random among", count_of(sum(start > 0), "state"))
  }
}
