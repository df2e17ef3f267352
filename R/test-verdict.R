# The one place that decides whether a test's level is guaranteed, and why not.

# What a guarantee can rest on. Each is printed with the results that need it.
assumption_texts <- c(
  independence = "The paths are independent, and all follow one chain.",
  shock = "The paths follow one chain, and share only each period's shock.",
  selection = paste(
    "Which paths were kept, and when each was recorded, does not depend on its",
    "states, apart from stopping at an exit."
  ),
  visits = "Every row is a visit: no move is dated exactly.",
  covariates = "A path's covariates do not depend on its states.",
  reference = "The reference was chosen without these data."
)

# The verdict on a test of `counts` (or NULL) against `reference` (a model, or
# NULL). The method reports what only it knows: its `approximations` (character:
# sentences that say where it departs from the truth), whether it is
# `asymptotic` (logical), and what it `assumes` (character: names from
# `assumption_texts`, or sentences of its own). Gives `exact`, the reasons as
# `cautions`, the `assumptions`, and a sentence on any `rate_unit`.
level_verdict <- function(reference = NULL, counts = NULL,
                          approximations = NULL, asymptotic = FALSE,
                          assumes = c(
                            "independence", "selection",
                            if (!is.null(reference)) "reference"
                          )) {
  about <- if (!is.null(reference)) traits(reference)
  continuous <- isTRUE(about$continuous)
  reasons <- c(if (!continuous) irregular_reason(counts$design), approximations)
  assumes <- c(
    assumes, if (length(setdiff(about$by, clock_keys)) > 0L) "covariates",
    if (continuous && is.null(counts$recording$timed) && !is.null(counts)) {
      "visits"
    }
  )
  known <- assumes %in% names(assumption_texts)
  list(
    exact = !asymptotic && length(reasons) == 0L,
    cautions = unique(as.character(c(missing_caution(counts$design), reasons))),
    assumptions = replace(assumes, known, assumption_texts[assumes[known]]),
    rate_unit = if (continuous && !is.null(counts[["clock"]]$unit)) {
      paste0(" The rates are per ", time_unit(counts, TRUE), ".")
    }
  )
}

# Was `reference` (an estimate) fitted to these very `counts`?
is_own_fit <- function(reference, counts) {
  cells <- counts$cells
  if (is_fit(reference)) {
    return(identical(reference$counts$cells, cells))
  }
  shares <- cells$n / state_totals(counts)[cells$from]
  traits(reference)$plain && is.null(reference[["n"]]) &&
    all(abs(reference$matrix[cbind(cells$from, cells$to)] - shares) < 1e-12)
}

# `reference` (anything that markov_chain() takes) as a known chain to test
# against.
as_reference <- function(reference) {
  check_known(as_chain(reference, "reference"))
}

# `reference` (a model), for a method that cannot allow for the error of an
# estimate.
check_known <- function(reference) {
  if (is_estimate(reference)) {
    abort(c(
      "{.arg reference} is an estimate, and this method needs a known chain.",
      x = "Its own error would make false alarms far too common.",
      i = "{.fn identity_test} allows for that error, and {.fn homogeneity_test}
           compares two samples.",
      i = "To take it as known on purpose, build it from its matrix:
           {.code as.matrix(reference)}."
    ), "estimate")
  }
  reference
}

# Refuses an estimated `reference` that was fitted to these very `counts`.
check_other_data <- function(reference, counts) {
  if (is_estimate(reference) && is_own_fit(reference, counts)) {
    abort(c(
      "{.arg reference} was fitted to these same data, so this would test
       nothing.",
      i = "To check the fit, use {.fn fit_test}."
    ), "estimate")
  }
}

# `design` is from new_design(), or NULL, here and below.
irregular_reason <- function(design) {
  if (isTRUE(design$irregular)) {
    paste(
      "The visits are irregular, and each interval was taken as one step,",
      "however long it was."
    )
  }
}

missing_caution <- function(design) {
  if (any(nzchar(design$paths$gaps))) missing_text
}

missing_text <- paste(
  "The test assumes that whether a state is missing does not depend on the",
  "path."
)

# Refuses `reference` for the function `name` (string), unless the chances of
# each of its moves follow from the last states in a table.
check_listed_moves <- function(reference, name) {
  about <- traits(reference)
  if (about$latent || about$regression) {
    abort(c(
      "{.fn {name}} takes no hidden chain, mixture or regression.",
      i = "{.fn identity_test} does. For its power, test data from
           {.fn simulate} many times."
    ), "model")
  }
}
