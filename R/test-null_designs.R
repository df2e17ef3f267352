# What to simulate so that replicates are like the data.

# For `counts` and `reference` (a chain on the same states): the `designs` whose
# largest p-value is taken, and their `approximations`. `horizon` is as in
# identity_test(). `shocked` (logical) makes counts without a design one period.
null_designs <- function(counts, reference, horizon = NULL, shocked = FALSE) {
  if (counts$design$kind == "unknown") {
    if (!is.null(horizon)) {
      abort("{.arg horizon} needs paths, and these are bare counts.", "design")
    }
    return(guessed_designs(counts, shocked))
  }
  plan <- extend_absorbed(counts, reference, horizon)
  paths <- plan$paths
  unstarted <- is.na(paths$start)
  out <- state_totals(counts)
  starts <- if (sum(paths$n[unstarted]) == 1) which(out > 0) else which.max(out)
  if (sum(paths$n[unstarted]) > 1) {
    plan$approximations <- c(plan$approximations, paste(
      "Several paths have unknown starts, taken to be the most visited state."
    ))
  }
  plan$designs <- lapply(starts, function(start) {
    paths$start[unstarted] <- start
    core_design(paths)
  })
  plan
}

# `paths` (a list like a design's data frame) as the core takes them.
core_design <- function(paths) {
  paths$end <- NULL
  paths <- new_design("paths", paths)$paths
  list(
    start = paths$start, n = paths$n, length = paths$length,
    first = paths$first - min(paths$first), gaps = gap_positions(paths$gaps),
    correlation = 0, schedule = integer(), schedules = list()
  )
}

# A path whose recording stopped at absorption has a length that depends on the
# path. Gives the `paths` of the design with such lengths replaced.
extend_absorbed <- function(counts, reference, horizon) {
  paths <- counts$design$paths
  absorbing <- absorbing_states(reference)
  stopped <- paths$end %in% absorbing & !paths$start %in% absorbing
  stays <- any(counts$cells$from %in% absorbing)
  if (!any(stopped) || (stays && is.null(horizon))) {
    return(list(paths = paths))
  }
  if (any(paths$length[stopped] > horizon)) {
    abort(c(
      "{.arg horizon} must be at least the length of each absorbed path.",
      x = "It is {horizon}, and one has {max(paths$length[stopped])} states."
    ), "design")
  }
  all_stopped <- all(stopped | paths$length == 1)
  # "Until absorption" needs an end, in case the reference may never absorb.
  planned <- horizon %||% (max(paths$length) * if (all_stopped) 100 else 1)
  exact <- all(paths$length[stopped] == planned) ||
    !(is.null(horizon) || any(nzchar(paths$gaps)))
  paths$length[stopped] <- planned
  list(paths = paths, approximations = if (!exact) {
    paste0(
      "Recording stopped at absorption in ",
      count_of(sum(paths$n[stopped]), "path"), ". ",
      if (!is.null(horizon)) {
        "The gaps that they would have had later are unknown."
      } else if (all_stopped) {
        "Each was simulated until absorption; give `horizon` if there was one."
      } else {
        paste0(
          "Each was simulated to the longest length, ", format_count(planned),
          "; give `horizon` if you know the planned one."
        )
      }
    )
  })
}

# The positions of the states that `chain` never leaves.
absorbing_states <- function(chain) {
  unname(which(diagonal(chain$matrix) > 0 & row_sums(chain$matrix > 0) == 1))
}

# For `counts` without a design: fixed row totals, and the fewest paths. With
# many moves between states the two agree, and the first is enough.
guessed_designs <- function(counts, shocked) {
  out <- state_totals(counts)
  cells <- counts$cells
  designs <- list(
    core_design(list(start = seq_along(out), length = 2, n = out))
  )
  if (!shocked && sum(cells$n[cells$from != cells$to]) <= 500 * length(out)) {
    n <- fewest_starts(counts)
    longer <- diff(c(0, round(cumsum(n) / sum(n) * (sum(out) %% sum(n)))))
    designs[[2L]] <- core_design(list(
      start = rep(seq_along(n), 2L), n = c(n - longer, longer),
      length = rep(sum(out) %/% sum(n) + 1:2, each = length(n))
    ))
  }
  list(designs = designs, approximations = paste(
    "The counts do not say how they were collected. For a guaranteed level,",
    "give the paths, or state the `design` in transition_counts()."
  ))
}
