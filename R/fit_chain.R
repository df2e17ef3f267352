#' Estimate a chain from data
#'
#' Fits a Markov chain by maximum likelihood: each row is its counts divided by
#' their total. The result is a chain like any other, and remembers its counts.
#'
#' With a `prior`, its pseudo-counts are added first, which gives the posterior
#' mean under a Dirichlet prior on each row. A state with no recorded move out,
#' and no prior for one, cannot be estimated. It is made absorbing, with a
#' message.
#'
#' A fitted chain is an estimate. A test that takes it as a known reference
#' rejects too often, so [identity_test()] warns; compare two samples with
#' [homogeneity_test()] instead.
#'
#' @section Intervals:
#' `confint()` gives Wilson's score interval for each entry, from its count and
#' the total of its row. The intervals ignore the prior. They are approximate:
#' each has about the stated coverage on its own, not jointly, and less where a
#' row has few moves or an entry expects less than one. A row without data gets
#' the interval from 0 to 1.
#'
#' @param x Data: anything that [transition_counts()] takes.
#' @param ... For `fit_chain()`, more arguments to [transition_counts()], such
#'   as `states` or the columns of a data frame. Not used by the methods.
#' @param prior Pseudo-counts: one number for every cell, or a matrix, whose
#'   labels are matched to the states. Zero gives maximum likelihood.
#' @param min_moves Number: a state with fewer moves out is flagged as seldom
#'   seen.
#' @param object A fitted chain.
#' @param parm Vector of labels: the rows to give intervals for. By default all.
#' @param level Number between 0 and 1: the confidence level.
#'
#' @return An `ergodic_fit`, which is an `ergodic_chain` with three more fields:
#'   `counts`, `prior`, and `flags`. That is a data frame of each doubtful
#'   `state`, its `n` moves out, and its `flag`: `"never left"` if the data show
#'   no move to another state, and else `"seldom seen"`. The chain starts where
#'   the data do, if they all start in one state.
#'
#'   `confint()` gives a data frame: `from`, `to`, `n`, `estimate`, `lower` and
#'   `upper`. `logLik()` gives the moves' log-likelihood, given the starts.
#'   Its degrees of freedom are one less than the number of states for each row
#'   with data, so [AIC()] and [BIC()] work.
#' @references Wilson, E. B. (1927). Probable inference, the law of succession,
#'   and statistical inference. *Journal of the American Statistical
#'   Association* 22, 209-212.
#' @examples
#' fit <- fit_chain(alofi_rain$rain)
#' fit
#' confint(fit, "0")
#' logLik(fit)
#' @export
fit_chain <- function(x, ..., prior = 0, min_moves = 30) {
  check_given(x)
  min_moves <- check_number(min_moves, 0)
  counts <- transition_counts(x, ...)
  states <- counts$states
  weights <- posterior_cells(counts, prior)
  unknown <- setdiff(seq_along(states), weights$from)
  totals <- state_totals(list(states = states, cells = weights))
  matrix <- cells_matrix(
    c(weights$from, unknown), c(weights$to, unknown),
    c(weights$n / totals[weights$from], rep(1, length(unknown))), states,
    length(states) > most_dense_states && nrow(weights) < length(states)^2 / 4
  )
  flags <- flag_states(counts, min_moves)
  starts <- unique(counts$design$paths$start)
  fit <- new_chain(matrix,
    start = if (length(starts) == 1L && !is.na(starts)) states[starts],
    notes = c(counts$notes, fit_notes(flags, states[unknown], min_moves))
  )
  fit[c("counts", "prior", "flags")] <- list(counts, prior, flags)
  class(fit) <- c("ergodic_fit", class(fit))
  fit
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

# The states of `counts` never left, or with under `min_moves` (number) moves.
flag_states <- function(counts, min_moves) {
  n <- state_totals(counts)
  cells <- counts$cells
  left <- seq_along(n) %in% cells$from[cells$from != cells$to]
  doubtful <- !left | n < min_moves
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
