# Replicates of several samples, simulated from the fit to all of them. They
# serve where rearranging is wrong, as it is under a common shock.

# `data` (from compared_groups()) as the core takes its counts.
core_group_counts <- function(data) {
  c(data[c("from", "to", "counts")], list(
    n_states = length(data$states), n_groups = length(data$groups)
  ))
}

# A plan for test_tables(), for `data` (from compared_groups()) whose groups
# have the counts `samples` (list, on its states). Those that are `dated`
# (logical, recycled) share the shocks of the periods that they have in common,
# and each other has periods of its own. `rules` (list) has the `horizon` and
# `stop` of the first sample, as in identity_test(). The plan adds the
# `n_periods` of each sample, and whether any is `shared`.
pooled_fit_plan <- function(data, samples, correlation, dated, rules = NULL) {
  size <- length(data$states)
  check_memory(
    pooled_state_bytes * size * length(samples), "Simulating this many groups"
  )
  dated <- rep_len(dated, length(samples))
  chain <- pooled_support(data)
  plans <- lapply(seq_along(samples), function(group) {
    settings <- c(list(correlation = correlation), if (group == 1L) rules)
    null_designs(samples[[group]], chain, settings)
  })
  designs <- lapply(plans, function(plan) plan$designs[[1L]])
  spans <- lapply(samples, period_spans)
  begins <- vapply(spans, function(span) min(span$begin), 0)
  lasts <- vapply(designs, function(own) max(own$first + own$length), 0)
  begins[dated] <- begins[dated] - min(begins[dated], Inf)
  begins[!dated] <- max((begins + lasts)[dated], 0) +
    cumsum(lasts[!dated]) - lasts[!dated]

  design <- designs[[1L]]
  joined <- function(field) do.call(c, unname(lapply(designs, `[[`, field)))
  fields <- c("start", "first", "n", "length", "gaps")
  design[fields] <- lapply(fields, joined)
  group <- rep(seq_along(designs), lengths(lapply(designs, `[[`, "n")))
  design$start <- design$start + (group - 1L) * size
  design$first <- design$first + begins[group]
  if (length(joined("stop")) > 0L) {
    design$stop <- c(vapply(designs, function(own) {
      if (length(own$stop) > 0L) own$stop else numeric(size)
    }, numeric(size)))
  }
  design$correlation <- correlation
  n_periods <- vapply(spans, count_periods, 0)
  list(
    binding = "cpp_resample_pooled", moves = 0,
    arguments = list(list(counts = core_group_counts(data), design = design)),
    calibration = "simulating the pooled fit",
    approximations = c(
      "Replicates come from the fit to all the data, not from the true chain.",
      if (!is.null(unlist(rules))) plans[[1L]]$approximations
    ),
    n_periods = n_periods, shared = any(dated) &&
      count_periods(data.table::rbindlist(spans[dated])) < sum(n_periods[dated])
  )
}

# The bytes that simulating takes for each state of each group.
pooled_state_bytes <- 200

# A chain with the moves of `data`, for telling which states are absorbing.
pooled_support <- function(data) {
  size <- length(data$states)
  unseen <- setdiff(seq_len(size), data$from)
  from <- c(data$from, unseen)
  new_chain(summed_matrix(
    from, c(data$to, unseen), 1 / tabulate(from, size)[from], data$states
  ))
}

# When each shape of path in `counts` does `begin` and `end`. Counts without a
# design are one period.
period_spans <- function(counts) {
  paths <- counts$design$paths %||% list(first = 1, length = 2)
  list(begin = paths$first, end = paths$first + paths$length - 1)
}

# The periods in which any of `spans` (from period_spans()) has a move.
count_periods <- function(spans) {
  rising <- order(spans$begin)
  reached <- cummax(spans$end[rising])
  before <- c(-Inf, reached[-length(reached)])
  sum(reached - pmax(spans$begin[rising], before))
}

# What a shock takes of the order of `states` (character), as a sentence.
shock_order_text <- function(states) {
  paste0(
    "The states run from best to worst, or the reverse: ",
    list_labels(states, 12L), "."
  )
}
