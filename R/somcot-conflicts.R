# An update must sample what its stream did. Each check takes the stream's
# `side`, and `arg` (string), the argument that adds to it.

# `problem` (string) and `remedy` (string or NULL) are in cli's syntax.
abort_conflict <- function(problem, remedy = NULL, env = parent.frame()) {
  abort(c(
    "An update must keep the discount, the starts and the states.",
    x = problem,
    i = remedy %||% "To change one, begin again with all the data."
  ), "conflict", env)
}

# Refuses a `gamma` (any value or NULL) other than the stream's `own` (number).
# `what` (string, in cli's syntax) names it.
check_same_gamma <- function(gamma, own, what, arg = NULL) {
  if (!is.null(gamma) && !same_gamma(check_probability(gamma), own)) {
    abort_conflict(paste(what, "is {gamma}, and the stream's is {own}."))
  }
}

# Refuses a `start` (a label) other than that of `side`.
check_same_start <- function(start, side, arg) {
  own <- side$states[side$start]
  if (!identical(given_labels(start), own)) {
    abort_conflict("The {.arg start} of {.arg {arg}} is {describe(start)}, and
      the stream's is {quoted(own)}.")
  }
}

# Refuses `states` (character) other than those of `side`. If they were only
# `inferred` (logical) from the samples, some may be lacking.
check_same_states <- function(states, side, arg, inferred = FALSE) {
  extra <- setdiff(states, side$states)
  lacking <- if (!inferred) setdiff(side$states, states)
  if (length(extra) > 0L || length(lacking) > 0L) {
    abort_conflict(
      if (length(extra) > 0L) {
        "{.arg {arg}} has states that the stream lacks: {list_labels(extra)}."
      } else {
        "{.arg {arg}} lacks states that the stream has: {list_labels(lacking)}."
      },
      "If some states are seldom seen, give {.fn sample_occupancy} all the
       {.arg states}, from the first call on."
    )
  }
}

# The user's `start`, which must be that of `side`. If NULL, that given first.
same_start <- function(side, start, arg) {
  if (!is.null(start)) check_same_start(start, side, arg)
  start %||% side[["origin"]]
}

# `samples` (ergodic_occupancy), checked, if they were drawn as `side` was.
same_samples <- function(samples, side, arg, gamma) {
  samples <- check_occupancy(samples, arg)
  what <- "The {.arg gamma} of {.arg {arg}}"
  check_same_gamma(samples$gamma, gamma, what, arg)
  check_same_states(samples$states, side, arg, is_inferred(samples))
  check_same_start(samples$start, side, arg)
  samples
}

# as_chain_input() for `chain`, from the start of `side`. A start that the user
# gave overrules the chain's own, as it does in somcot().
same_chain <- function(chain, side, arg) {
  chain <- as_chain(chain, arg)
  check_same_states(chain$states, side, arg)
  if (is.null(side[["origin"]]) && !is.null(chain$start)) {
    check_same_start(chain$states[start_state(chain)], side, arg)
  }
  as_chain_input(chain, arg, side$states[side$start])
}
