# Models that are estimates, and so have an error of their own.

# Is `model` (or NULL) an estimate, and not a known model?
is_estimate <- function(model) {
  inherits(model, "ergodic_fit") || isTRUE(model[["estimated"]]) ||
    any(vapply(model[["chains"]], is_estimate, NA))
}
