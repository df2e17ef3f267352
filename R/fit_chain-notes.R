# What a fit says about itself: its flags, notes and cautions.

# The states of `counts` never left, or with under `min_moves` (number) moves,
# apart from those that are `absorbing` (character).
flag_states <- function(counts, min_moves, absorbing) {
  n <- state_totals(counts)
  left <- seq_along(n) %in% left_states(counts$cells)
  doubtful <- (!left | n < min_moves) & !counts$states %in% absorbing
  list2DF(list(
    state = counts$states[doubtful], n = n[doubtful],
    flag = c("never left", "seldom seen")[left[doubtful] + 1L]
  ))
}

# The same for the rows of `fit`, which has groups or a higher order. Only those
# that end in one of the `left` states (positions) count. A history that was
# never seen is not listed, since most may be impossible.
flag_rows <- function(fit, left) {
  spec <- fit$spec
  size <- length(fit$states)
  bind_members(model = fit, lapply(model_members(fit), function(member) {
    cells <- fit_cells(member)
    n <- sum_by(cells$n, cells$from, size^spec$order)
    rows <- which(n < max(spec$min_moves, 1) & (n > 0 | spec$order == 1L))
    rows <- rows[latest_states(rows, size) %in% left]
    list2DF(list(
      state = if (length(rows) > 0L) {
        history_labels(rows, fit$states, spec$order)
      } else {
        character()
      },
      n = n[rows], flag = c("never seen", "seldom seen")[(n[rows] > 0) + 1L]
    ))
  }))
}

# The notes on states that `counts` never leave, given their `flags` (from
# flag_states()) and the plain `fit`. `unknown` (character) had no data.
stay_notes <- function(fit, flags, unknown) {
  stayed <- setdiff(flags$state[flags$flag == "never left"], unknown)
  allowed <- fit$spec$allowed
  spread <- if (!is.null(allowed)) unknown[!diag(allowed)[unknown]]
  made <- setdiff(unknown, spread)
  if (has_prior(fit$spec) && is.null(fit$spec$absorbing)) check_not_revived(fit)
  c(
    if (length(made) > 0L) {
      announce(paste(
        "Never left, with no move recorded, so made absorbing:",
        "{list_labels(made)}."
      ))
    },
    if (length(spread) > 0L) {
      announce(paste(
        "No move recorded, so given an equal chance of each allowed move:",
        "{list_labels(spread)}."
      ))
    },
    if (length(stayed) > 0L) {
      paste0("Never left in the data: ", list_labels(stayed), ".")
    }
  )
}

# Asks about the states that only the prior of `fit` gives a way out, since its
# counts show none.
check_not_revived <- function(fit) {
  revived <- fit$states[setdiff(
    left_states(matrix_cells(fit$matrix)), left_states(fit$counts$cells)
  )]
  if (length(revived) > 0L) {
    abort(c(
      "The prior gives a way out of {list_labels(revived)}, which the data never
       leave.",
      i = "Name each state that cannot be left in {.arg absorbing}. If there is
           none, use {.code absorbing = character()}."
    ), "absorbing")
  }
}

# The notes on the rows of `fit` that have few moves or none. `left` is as in
# flag_rows().
thin_notes <- function(fit, left) {
  spec <- fit$spec
  seldom <- take_rows(fit$flags, fit$flags$flag == "seldom seen")
  borrowed <- sum(vapply(model_members(fit), function(member) {
    sum(latest_states(member[["empty"]], length(fit$states)) %in% left)
  }, 0))
  c(
    if (borrowed > 0) {
      announce(paste(
        "No move was seen in {count_of(borrowed, 'row')} of the fit. Each",
        "takes the row of its state in a plain fit of all the data."
      ))
    },
    if (nrow(seldom) > 0L) {
      paste0(
        "Seldom seen, with fewer than ", count_of(spec$min_moves, "move"),
        " to estimate the row from: ", list_some(paste0(
          quoted(seldom$state),
          if (!is.null(spec$by)) paste0(" (", key_text(seldom[spec$by]), ")")
        )), "."
      )
    }
  )
}

# Warns of the reasons to distrust `fit`, and returns them.
fit_cautions <- function(fit) {
  members <- model_members(fit)
  check_fit_converged(vapply(members, `[[`, NA, "converged"))
  rates <- if (fit$spec$continuous) rate_cautions(members, member_labels(fit))
  if (length(rates) > 0L) {
    warn(c(
      sprintf("{rates[%d]}", seq_along(rates)),
      i = "Rule out moves that cannot happen directly with {.arg allowed}, or
           merge states."
    ), "rates")
  }
  as.character(rates)
}

# Refuses a fit, unless all its searches have `converged` (logical).
check_fit_converged <- function(converged) {
  if (!all(converged)) {
    abort(c(
      "The fit did not converge: the data say too little about some
       parameters.",
      i = "Rule out moves with {.arg allowed}, or use fewer states or terms."
    ), "convergence")
  }
}
