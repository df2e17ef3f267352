# Estimates of which only the matrix and the row totals were published.

# `chain` with the user's `n` and `periods`, as in markov_chain(), or else with
# those of the `old` chain (or NULL) that it was made from. `rows` (character)
# label the rows of the table as it was given. `drop` and `absorbing` are
# labels.
with_totals <- function(chain, n, periods, old, rows, drop, absorbing) {
  if (is.null(n)) {
    n <- old[["n"]]
    periods <- periods %||% old[["periods"]]
  } else {
    n <- named_totals(n, rows, c(chain$states, drop))
  }
  if (is.null(n)) {
    if (!is.null(periods)) {
      abort("{.arg periods} needs {.arg n}, the row totals of the estimate.")
    }
    return(chain)
  }
  states <- chain$states
  n <- round(unname(n)[match(states, names(n))] * unname(chain$kept %||% 1))
  certain <- unname(diagonal(chain$matrix) == 1)
  n[states %in% absorbing | certain & n %in% 0] <- NA
  lacking <- is.na(n) & !certain
  if (any(lacking) || !any(n > 0, na.rm = TRUE)) {
    abort(c(
      "{.arg n} must give the moves behind each row that is not absorbing.",
      x = if (any(lacking)) {
        "It lacks {list_labels(states[lacking])}."
      } else {
        "It leaves no move at all."
      }
    ), "totals")
  }
  chain$estimated <- TRUE
  chain[["n"]] <- stats::setNames(n, states)
  chain[["periods"]] <- if (!is.null(periods)) check_whole(periods, 1, 1e4)
  chain
}

# The user's `n`, named by state. `rows` is as in with_totals(), and `known`
# (character) are the labels that it may use.
named_totals <- function(n, rows, known) {
  if (is_one_sided(n)) n <- state_values(n, "n")
  if (!is.numeric(n) || length(dim(n)) > 1L || !all_whole(n[!is.na(n)])) {
    abort(c(
      "{.arg n} must be a vector of whole numbers: the moves behind each row.",
      x = "It is {describe(n)}."
    ), "totals")
  }
  if (!is.null(names(n))) {
    rows <- check_labels(names(n), "n")
    match_states(rows, known, "n")
  } else if (length(n) == 1L) {
    rows <- known
  } else if (length(n) != length(rows)) {
    abort(c(
      "{.arg n} must be one number, one for each row, or named by state.",
      x = "It has {count_of(length(n), 'number')}, for
           {count_of(length(rows), 'row')}."
    ), "totals")
  }
  stats::setNames(rep_len(as.double(n), length(rows)), rows)
}

# Does `chain` have no published totals, or sound ones?
has_sound_totals <- function(chain) {
  n <- chain[["n"]]
  is.null(n) || identical(names(n), chain$states) && all_whole(n[!is.na(n)]) &&
    all_whole(chain[["periods"]] %||% 1, 1, 1e4)
}

# The counts behind `chain`, which has totals, as one cohort for each of its
# periods. `cells` (data frame) has the positions `from` and `to`, and the
# `value` of each entry. Rows keep their totals: the largest remainders round
# up.
published_counts <- function(chain, cells = matrix_cells(chain$matrix)) {
  n <- unname(replace(chain[["n"]], is.na(chain[["n"]]), 0))
  exact <- cells$value * n[cells$from]
  cells$n <- floor(exact)
  short <- n - sum_by(cells$n, cells$from, length(n))
  ranked <- order(cells$from, cells$n - exact)
  place <- sequence(tabulate(cells$from, length(n)))
  cells$n[ranked] <- cells$n[ranked] + (place <= short[cells$from[ranked]])

  periods <- chain[["periods"]] %||% 1
  start <- rep(seq_along(n), periods)
  first <- rep(seq_len(periods), each = length(n))
  units <- n[start] %/% periods + (first <= n[start] %% periods)
  some <- units > 0
  new_counts(chain$states, cells[cells$n > 0, ], new_design("paths", list(
    start = start[some], length = 2, first = first[some], n = units[some]
  )))
}

# The size of the data behind `chain`, which has totals, in words.
published_text <- function(chain) {
  periods <- chain[["periods"]]
  paste0(
    "published totals of ", count_of(sum(chain[["n"]], na.rm = TRUE), "move"),
    if (!is.null(periods)) paste(" over", count_of(periods, "period"))
  )
}
