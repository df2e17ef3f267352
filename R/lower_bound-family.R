# Checks of a lower-bound family, and of the lengths asked about.

family_makers <- c("rare_state_family", "slow_mixing_family")

# `family` (any value, the argument `arg`), if one of `makers` (character) built
# it. A bound is proven only for the family as it was built, so every field must
# still be what its parameters give.
check_family <- function(family, makers = family_makers, arg = "family") {
  check_given(family, arg)
  if (!inherits(family, paste0("ergodic_", makers))) {
    abort(c(
      "{.arg {arg}} must come from {.or {.fn {makers}}}.",
      x = "It is {describe(family)}."
    ))
  }
  rare <- is_rare_state(family)
  states <- if (is.list(family)) family[["states"]]
  check_dense_size(length(states), "The family", copies = 4)
  check_stored(family, arg, family_makers[2L - rare], {
    stopifnot(family$d + rare == length(states))
    built <- if (rare) {
      rare_state_family(family$d, family[["p"]], family$eps, family$signs)
    } else {
      slow_mixing_family(family$d, family$eta, family$eps, family$signs)
    }
    built$format <- family$format
    built$reference$format <- family$reference$format
    built$alternative$format <- family$alternative$format
    identical(family[names(built)], built[names(built)]) ||
      all.equal(family[names(built)], built[names(built)], tolerance = 1e-14)
  })
}

# `lengths` (the user's `length`) as doubles, none under `least` (number).
check_family_lengths <- function(lengths, least = 1) {
  check_given(lengths, "length")
  if (length(lengths) == 0L || !all_whole(lengths, least)) {
    abort(c(
      "{.arg length} must be whole numbers from {least} to 2^53.",
      x = "It is {describe(lengths)}."
    ))
  }
  as.double(lengths)
}
