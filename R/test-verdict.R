# The one place that decides whether a test's level is guaranteed, and why not.

# What a guarantee can rest on. Each is printed with the results that need it.
assumption_texts <- c(
  independence = "The paths are independent, and all follow one chain.",
  shock = "The paths follow one chain, and share only each period's shock.",
  selection = paste(
    "Which paths were kept, and when each was recorded, does not depend on its",
    "states, apart from stopping at an exit."
  ),
  covariates = "A path's covariates do not depend on its states.",
  reference = "The reference was chosen without these data."
)

# The verdict on a test of `counts` (or NULL) against `reference` (a model, or
# NULL). The method reports what only it knows: its `approximations` (character:
# sentences that say where it departs from the truth), whether it is
# `asymptotic` (logical), and what it `assumes` (character: names from
# `assumption_texts`, or sentences of its own), and whether it has the
# `error_allowed` (logical) for if the reference is an estimate. Gives `exact`,
# the reasons as `cautions`, and the `assumptions`.
level_verdict <- function(reference = NULL, counts = NULL,
                          approximations = NULL, asymptotic = FALSE,
                          assumes = c(
                            "independence", "selection",
                            if (!is.null(reference)) "reference"
                          ), error_allowed = FALSE) {
  reasons <- c(
    if (!error_allowed) estimate_reason(reference, counts),
    if (!is_continuous(reference)) irregular_reason(counts$design),
    approximations
  )
  if (length(setdiff(reference[["by"]], c("time", "step"))) > 0L) {
    assumes <- c(assumes, "covariates")
  }
  known <- assumes %in% names(assumption_texts)
  list(
    exact = !asymptotic && length(reasons) == 0L,
    cautions = as.character(c(missing_caution(counts$design), reasons)),
    assumptions = replace(assumes, known, assumption_texts[assumes[known]])
  )
}

# Was `reference` (an estimate) fitted to these very `counts` (or NULL)?
is_own_fit <- function(reference, counts) {
  if (is.null(counts)) {
    return(FALSE)
  }
  cells <- counts$cells
  if (!is.null(reference[["counts"]])) {
    return(identical(reference$counts$cells, cells))
  }
  shares <- cells$n / state_totals(counts)[cells$from]
  is_plain(reference) &&
    all(abs(reference$matrix[cbind(cells$from, cells$to)] - shares) < 1e-12)
}

# Why an estimated `reference` spoils a test of `counts`, or NULL.
estimate_reason <- function(reference, counts) {
  if (!is_estimate(reference)) {
    NULL
  } else if (is_own_fit(reference, counts)) {
    paste(
      "The reference was fitted to these same data, so this tests nothing. To",
      "check the fit, use fit_test()."
    )
  } else {
    paste(
      "The reference is itself an estimate, and is taken as known. Its own",
      "error makes false alarms far too common. identity_test() can allow for",
      "that of a fit_chain(), or of a markov_chain() with totals `n`,",
      "and homogeneity_test() compares two samples."
    )
  }
}

# Warns if `reference` (a model) is an estimate. `counts` are the data, or NULL.
warn_estimate <- function(reference, counts = NULL) {
  text <- estimate_reason(reference, counts)
  if (!is.null(text)) warn("{text}", "fitted_reference")
}

# `reference` (anything that markov_chain() takes) as a chain to test against.
as_reference <- function(reference) {
  reference <- as_chain(reference, "reference")
  warn_estimate(reference)
  reference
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
