# What the two lower-bound families share: their object, and the checks of
# their parameters.

# A family of this `kind` (string), with its `parameters` (named list) and
# `signs` (integer). `build` (binding) makes a member's matrix, and `start`
# (numeric) is the distribution of the first state.
new_family <- function(kind, parameters, signs, build, start) {
  states <- as_label(seq_along(start))
  member <- function(signs) {
    matrix <- core(build(parameters, signs))
    dimnames(matrix) <- list(states, states)
    new_chain(matrix, stats::setNames(start, states))
  }
  do.call(new_stored, c(
    list(
      c(paste0("ergodic_", kind, "_family"), "ergodic_family"),
      reference = member(0L * signs), alternative = member(signs),
      states = states
    ),
    parameters, list(signs = signs)
  ))
}

is_rare_state <- function(family) {
  inherits(family, "ergodic_rare_state_family")
}

# `d` (any value), if it is a multiple of `unit` from `least` (numbers).
check_multiple <- function(d, unit, least) {
  d <- check_whole(d, least)
  if (d %% unit != 0) {
    abort(c(
      "{.arg d} must be a multiple of {unit}.",
      x = "It is {d}.", i = "Try {d - d %% unit} or {d - d %% unit + unit}."
    ))
  }
  d
}

# `signs` (any value) as integers, if it has one of `allowed` (numeric) for each
# of `n` (number) things called `noun` (string).
check_signs <- function(signs, n, allowed, noun) {
  if (!is.numeric(signs) || length(signs) != n) {
    abort(c(
      "{.arg signs} must be {n} number{?s}, one for each {noun}.",
      x = "It is {describe(signs)}."
    ))
  }
  if (!all(signs %in% allowed) || all(signs == 0)) {
    abort(c(
      "Each of {.arg signs} must be {.or {as.character(allowed)}}, and one at
       least must alter its {noun}.",
      x = "Found {as.character(utils::head(unique(signs), 6L))}."
    ))
  }
  as.integer(signs)
}
