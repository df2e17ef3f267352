# The one place that decides whether a test's level is guaranteed, and why not.

# The verdict on a test of `counts` (or NULL) against `reference` (a model, or
# NULL). The method reports what only it knows: its `approximations` (character:
# sentences that say where it departs from the truth), and whether it is
# `asymptotic` (logical). Gives `exact`, and the reasons as `cautions`.
level_verdict <- function(reference = NULL, counts = NULL,
                          approximations = NULL, asymptotic = FALSE) {
  reasons <- c(approximations, reference_doubts(reference))
  list(
    exact = !asymptotic && length(reasons) == 0L,
    cautions = as.character(c(
      if (!asymptotic) design_cautions(counts$design), reasons
    ))
  )
}

# Is `chain` (a model or NULL) an estimate, and not a known model?
is_estimate <- function(chain) {
  inherits(chain, "ergodic_fit")
}

reference_doubts <- function(reference) {
  if (is_estimate(reference)) {
    "The reference is itself an estimate: use homogeneity_test() instead."
  }
}

# What `design` (from new_design(), or NULL) asks the user to vouch for.
design_cautions <- function(design) {
  if (any(nzchar(design$paths$gaps))) {
    paste(
      "The test assumes that whether a state is missing does not depend on",
      "the path."
    )
  }
}
