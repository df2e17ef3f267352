# What a test against an estimate says beyond any identity test.
#
# `way` is one of those in compared_estimate(), and `reference` is the estimate.

# Where the test departs from the truth, as for level_verdict().
estimate_approximations <- function(way, reference) {
  published <- !is.null(reference[["n"]])
  # A published matrix has no paths to give, so their advice would not help.
  advises_paths <- identical(way$plan$binding, "cpp_resample_counts")
  c(
    if (published) {
      paste(
        "The reference's counts were rebuilt from its rounded entries and",
        "totals, and each of its moves is taken as a unit of its own."
      )
    },
    if (!published || !advises_paths) way$plan$approximations,
    way$groups$doubts
  )
}

# `result` (from identity_result()) for `data` from compared_estimate().
# `forbidden` (data frame) has the cells that are ruled out.
with_estimate <- function(result, data, way, forbidden, settings) {
  reference <- data$model
  states <- reference$states
  own <- data$estimate$counts
  cells <- two_sample_cells(way$groups)
  number <- function(moves) as.double(moves$from) * length(states) + moves$to
  cells <- cells[!number(cells) %in% number(forbidden), ]
  result$residuals <- cells_matrix(
    c(cells$from, forbidden$from), c(cells$to, forbidden$to),
    c(cells$residual, rep(Inf, nrow(forbidden))), states,
    is_sparse(reference$matrix)
  )
  cells <- largest_residuals(cells)
  result$cells <- list2DF(list(
    from = states[cells$from], to = states[cells$to], observed = cells$n,
    expected = result$expected[cbind(cells$from, cells$to)],
    residual = cells$residual
  ))
  unknown <- state_totals(own) == 0 & !seq_along(states) %in% forbidden$from &
    !never_left(data$counts)
  result$states[unknown, c("tv", "p_adjusted")] <- NA_real_
  result$estimated_from <- if (is.null(reference[["n"]])) {
    counts_text(own)
  } else {
    published_text(reference)
  }
  result$calibration <- way$plan$calibration %||% "the chi-square distribution"
  result$cautions <- unique(c(
    result$cautions, missing_caution(own$design), data$estimate$cautions,
    if (isTRUE(settings$correlation > 0 && way$plan$n_periods[2L] == 1) &&
      is.null(reference[["periods"]])) {
      paste(
        "The reference is taken to rest on one period. If it pools several,",
        "give `n` and `periods` in markov_chain()."
      )
    },
    if (any(unknown)) {
      paste0(
        "Not tested, as the reference has no data on the moves out of: ",
        list_labels(states[unknown]), "."
      )
    },
    if (any(reference[["prior"]] != 0, reference[["spec"]]$reversible)) {
      paste(
        "The data are compared with the counts behind the fit. Its prior, or",
        "its being reversible, affects only `expected` and `tv`."
      )
    },
    if (!is.null(settings$digits) && !is.null(reference[["n"]])) {
      paste(
        "The reference moved toward the data as far as its rounding allows, so",
        "the test leans toward accepting."
      )
    }
  ))
  result
}

# A data frame of the moves of two `groups` out of the states that both leave:
# `from`, `to`, the count `n` in the first, and the `residual`. That is the
# signed root of the move's share of G, in both groups together.
two_sample_cells <- function(groups) {
  cells <- table_cells(table_shapes(groups))
  residuals <- matrix(cell_residuals(cells$n, cells$expected), 2L)
  moves <- list2DF(list(
    from = groups$from, to = groups$to, n = matrix(cells$n, 2L)[1L, ],
    residual = sign(residuals[1L, ]) * sqrt(colSums(residuals^2))
  ))
  moves[colSums(matrix(cells$total > 0, 2L)) == 2L, ]
}

# What the test rests on, for level_verdict().
estimate_assumptions <- function(way, reference, settings) {
  shocked <- isTRUE(settings$correlation > 0)
  periods <- way$plan$n_periods
  c(
    if (shocked) "shock" else "independence", "selection",
    "The reference was estimated from other moves, independent of these.",
    if (shocked) {
      c(shock_order_text(reference$states), paste0(
        "The data span ", count_of(periods[1L], "period"), ", and the ",
        "reference rests on ", count_of(periods[2L], "other"), "."
      ))
    }
  )
}
