#' Estimate a chain from data
#'
#' Fits a Markov chain by maximum likelihood: each row is its counts divided by
#' their total. The result is a chain like any other, and remembers its counts.
#'
#' With a `prior`, its pseudo-counts are added first, which gives the posterior
#' mean under a Dirichlet prior on each row. A state with no recorded move out,
#' and no prior for one, cannot be estimated. It is made absorbing, with a
#' message. A prior gives a way out of every state that it covers, even death or
#' default. So it warns of any that the data never leave, unless `absorbing` is
#' given.
#'
#' A fitted chain is an estimate. A test that takes it as a known reference
#' rejects too often, so [identity_test()] warns; compare two samples with
#' [homogeneity_test()] instead.
#'
#' @section Intervals:
#' `confint()` gives Wilson's score interval for each entry, from its count and
#' the total of its row. A prior changes an interval only by widening it to hold
#' the estimate. The intervals are approximate: each has about the stated
#' coverage on its own, not jointly, and less where a row has few moves or an
#' entry expects less than one. A row without data gets the interval from 0 to
#' 1, and a row in `absorbing` is certain.
#'
#' @param x Data: anything that [transition_counts()] takes.
#' @param ... For `fit_chain()`, more arguments to [transition_counts()], such
#'   as `states` or the columns of a data frame. The methods refuse any.
#' @param prior Pseudo-counts: one number for every cell, or a matrix, whose
#'   labels are matched to the states. Zero gives maximum likelihood.
#' @param min_moves Number: a state with fewer moves out is flagged as seldom
#'   seen.
#' @param absorbing Vector of labels of states that cannot be left. Their rows
#'   are not estimated, and take no prior. `character()` says there are none.
#' @param object A fitted chain.
#' @param parm Vector of labels: the rows to give intervals for. By default all.
#' @param level Number between 0 and 1: the confidence level.
#'
#' @return An `ergodic_fit`, which is an `ergodic_chain` with three more fields:
#'   `counts`, `prior`, and `flags`. That is a data frame of each doubtful
#'   `state`, its `n` moves out, and its `flag`: `"never left"` if the data show
#'   no move to another state, and else `"seldom seen"`. The chain starts where
#'   the data do, if they all start in one state. Any `absorbing` is kept too.
#'
#'   `confint()` gives a data frame: `from`, `to`, `n`, `estimate`, `lower` and
#'   `upper`. `logLik()` gives the moves' log-likelihood, given the starts.
#'   Its degrees of freedom are one less than the number of states for each row
#'   that is estimated from data, so [AIC()] and [BIC()] work.
#' @references Wilson, E. B. (1927). Probable inference, the law of succession,
#'   and statistical inference. *Journal of the American Statistical
#'   Association* 22, 209-212.
#' @examples
#' fit <- fit_chain(alofi_rain$rain)
#' fit
#' confint(fit, "0")
#' logLik(fit)
#' @export
fit_chain <- function(x, ..., prior = 0, min_moves = 30, absorbing = NULL) {
  check_given(x)
  min_moves <- check_number(min_moves, 0)
  counts <- transition_counts(x, ...)
  states <- counts$states
  fixed <- absorbing_rows(counts, absorbing)
  weights <- posterior_cells(counts, prior)
  weights <- weights[!weights$from %in% fixed, ]
  revived <- if (is.null(absorbing)) revived_note(counts, weights)
  unknown <- setdiff(seq_along(states), weights$from)
  totals <- state_totals(list(states = states, cells = weights))
  matrix <- cells_matrix(
    c(weights$from, unknown), c(weights$to, unknown),
    c(weights$n / totals[weights$from], rep(1, length(unknown))), states,
    length(states) > most_dense_states && nrow(weights) < length(states)^2 / 4
  )
  flags <- flag_states(counts, min_moves, fixed)
  made <- states[setdiff(unknown, fixed)]
  starts <- unique(counts$design$paths$start)
  fit <- new_chain(matrix,
    start = if (length(starts) == 1L && !is.na(starts)) states[starts],
    notes = c(counts$notes, revived, fit_notes(flags, made, min_moves))
  )
  fit[c("counts", "prior", "flags")] <- list(counts, prior, flags)
  if (length(fixed) > 0L) fit$absorbing <- states[fixed]
  class(fit) <- c("ergodic_fit", class(fit))
  fit
}

# The positions of the user's `absorbing` states, which `counts` must not leave.
absorbing_rows <- function(counts, absorbing) {
  if (length(absorbing) == 0L) {
    return(integer())
  }
  rows <- match_states(
    check_labels(absorbing, "absorbing"), counts$states, "absorbing", "`x`"
  )
  left <- counts$states[intersect(rows, left_states(counts$cells))]
  if (length(left) > 0L) {
    abort(c(
      "{.arg x} has moves out of {list_labels(left)}.",
      i = "A state in {.arg absorbing} is never left. If those moves are
           errors, end each path where it first enters the state."
    ), "states")
  }
  rows
}

# The states from which `cells` (data frame) have a move to another.
left_states <- function(cells) {
  unique(cells$from[cells$from != cells$to])
}

# Warns of the states that only the prior in `weights` (cells) gives a way out,
# since `counts` show none. Returns the note on them, or NULL.
revived_note <- function(counts, weights) {
  revived <- setdiff(left_states(weights), left_states(counts$cells))
  if (length(revived) > 0L) {
    note <- paste0(
      "The prior gives a way out of ", list_labels(counts$states[revived]),
      ", which the data never leave."
    )
    warn(c("{note}",
      i = "Name each state that cannot be left in {.arg absorbing}. If there is
           none, use {.code absorbing = character()}."
    ), "absorbing")
    note
  }
}

# The cells of `counts` with the pseudo-counts `prior` (the user's) added.
posterior_cells <- function(counts, prior) {
  states <- counts$states
  if (is.null(dim(prior)) && !isS4(prior) && !is.list(prior)) {
    if (check_number(prior, 0, 1e15) == 0) {
      return(counts$cells)
    }
    check_dense_size(length(states), "A prior on every cell", 8)
    prior <- matrix(prior, length(states), length(states))
  }
  table <- entry_table(prior, "prior")
  named <- !is.null(unlist(dimnames(table)))
  if (!named && any(dim(table) != length(states))) {
    abort(c(
      "{.arg prior} must have a row and a column for each state.",
      x = "It is {nrow(table)} by {ncol(table)}, for
           {count_of(length(states), 'state')}."
    ), "shape")
  }
  table <- square_table(table, "prior", if (!named) states)
  match_states(states, rownames(table), "x", "`prior`")
  at <- match_states(rownames(table), states, "prior", "`x`")
  added <- matrix_cells(table)
  sum_rows(list(
    from = c(counts$cells$from, at[added$from]),
    to = c(counts$cells$to, at[added$to]), n = c(counts$cells$n, added$value)
  ))
}

# The states of `counts` never left, or with under `min_moves` (number) moves,
# apart from those that are `fixed` (integer) as absorbing.
flag_states <- function(counts, min_moves, fixed) {
  n <- state_totals(counts)
  left <- seq_along(n) %in% left_states(counts$cells)
  doubtful <- (!left | n < min_moves) & !seq_along(n) %in% fixed
  data.frame(
    state = counts$states[doubtful], n = n[doubtful],
    flag = c("never left", "seldom seen")[left[doubtful] + 1L]
  )
}

# Notes on the `flags` (data frame), and on the states `made` absorbing.
fit_notes <- function(flags, made, min_moves) {
  stayed <- setdiff(flags$state[flags$flag == "never left"], made)
  seldom <- flags$state[flags$flag == "seldom seen"]
  c(
    if (length(made) > 0L) {
      announce(paste(
        "Never left, with no move recorded, so made absorbing:",
        "{list_labels(made)}."
      ))
    },
    if (length(stayed) > 0L) {
      paste0("Never left in the data: ", list_labels(stayed), ".")
    },
    if (length(seldom) > 0L) {
      paste0(
        "Seldom seen, with fewer than ", count_of(min_moves, "move"),
        " to estimate the row from: ", list_labels(seldom), "."
      )
    }
  )
}
