# What to simulate so that replicates are like the data.

# For `counts` and `reference` (a chain on the same states): the `designs` whose
# largest p-value is taken, their `approximations`, and the `counts` to test.
# `settings` (list) has `horizon`, `stop` and `correlation` as in
# identity_test(). Under a correlation, counts without a design are one period.
null_designs <- function(counts, reference, settings) {
  if (counts$design$kind == "unknown") {
    check_needs_paths(settings[c("horizon", "stop")])
    plan <- guessed_designs(counts, !is.null(settings$correlation))
    return(c(plan, list(counts = counts)))
  }
  plan <- stopping_rules(counts, reference, settings$stop, settings$horizon)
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
    core_design(paths, plan$stop)
  })
  plan
}

# Refuses those `arguments` (named list) that are set, for counts of no design.
check_needs_paths <- function(arguments) {
  given <- names(Filter(Negate(is.null), arguments))
  if (length(given) > 0L) {
    abort(c(
      "{.arg {given[1L]}} needs paths, and these counts do not say which moves
       belong to one.",
      i = "Give the paths themselves."
    ), "design")
  }
}

# How recording of `counts` stopped: the planned `paths`, the chance that each
# state is a `stop`, the `approximations` in these, and the `counts` to test.
# `stop` (labels or NULL) and `horizon` are as in identity_test().
stopping_rules <- function(counts, reference, stop, horizon) {
  absorbing <- absorbing_states(reference)
  if (length(stop) > 0L) {
    stop <- match_states(stop, reference$states, "stop", "the reference")
  }
  stops <- stop_states(counts, absorbing, stop)
  chances <- stop_chances(counts, stops)
  counts <- without_padding(counts, stops)
  paths <- counts$design$paths
  if (!any(counts$cells$from %in% absorbing)) {
    paths$stays[paths$end %in% absorbing] <- 0
  }
  stopped <- paths$end %in% stops & paths$length > 1
  exited <- stopped | (paths$end %in% absorbing & paths$length > 1)
  # Paths that begin in an absorbing state say nothing about the reference.
  idle <- paths$start %in% absorbing
  plan <- planned_follow_up(
    paths[!idle, ], exited[!idle], any(stopped), horizon
  )
  named <- function(positions) list_labels(reference$states[positions])
  list(
    paths = rbind(paths[idle, ], plan$paths), counts = counts,
    stop = if (any(chances > 0)) chances, approximations = c(
      if (any(chances > 0 & chances < 1)) {
        paste0(
          "Some paths go on after ", named(chances > 0 & chances < 1),
          ", so the chance of stopping there was estimated."
        )
      },
      plan$approximations
    )
  )
}

# `paths` (a list like a design's data frame) as the core takes them. `stop`
# (numeric or NULL) is each state's chance of ending the record.
core_design <- function(paths, stop = NULL) {
  paths[c("end", "stays")] <- NULL
  paths <- new_design("paths", paths)$paths
  list(
    start = paths$start, n = paths$n, length = paths$length,
    first = paths$first - min(paths$first), gaps = gap_positions(paths$gaps),
    correlation = 0, regimes = integer(), before = numeric(),
    stop = as.double(stop)
  )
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
