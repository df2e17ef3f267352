# Chains whose log rates, or log odds, are linear in the terms of a formula.

# The log of a move that the data never show. Forecasts take it as impossible.
unseen_log <- -30

# The regression on `predictor` (from new_predictor()) that is `chain` (a known
# model of one matrix) at the means of its terms, and has no effect yet. Its
# `moves` (list of `from` and `to`) may include some that `chain` lacks, which
# get no effects. `effects` (list by term) has a number for each move: equal
# ones share a coefficient, and zero has none.
#
# Its `map` has the parameter of each column and move, or NA. The fields
# `running`, `breaks` and `stride` say how intervals are cut.
new_regression <- function(chain, predictor, moves, effects = list()) {
  continuous <- traits(chain)$continuous
  logs <- log(as.double(member_matrix(chain)[cbind(moves$from, moves$to)]))
  seen <- logs > -Inf
  free <- rep(TRUE, length(logs))
  if (!continuous) {
    # The odds are against staying, or else against the first move.
    sorted <- order(moves$from, !seen, moves$from != moves$to)
    free[sorted[!duplicated(moves$from[sorted])]] <- FALSE
    logs <- logs - logs[!free][moves$from]
  }
  map <- matrix(NA_integer_, length(predictor$columns), length(logs))
  map[1L, free] <- seq_len(sum(free))
  for (column in seq_len(nrow(map))[-1L]) {
    shared <- (effects[[predictor$term[column]]] %||% seq_along(logs)) *
      (free & seen)
    map[column, ] <- max(map, 0L, na.rm = TRUE) +
      match(shared, setdiff(shared, 0))
  }
  theta <- numeric(max(map, 0L, na.rm = TRUE))
  theta[map[1L, free]] <- replace(logs, !seen, unseen_log)[free]
  new_parametric("ergodic_regression",
    states = chain$states, continuous = continuous,
    moves = list(from = moves$from, to = moves$to, seen = seen),
    predictor = predictor, map = map, theta = theta,
    by = names(predictor$types), start = NULL
  )
}

# The parameters `theta` at each place of `map` (matrix), and 0 where it has
# none.
mapped_coefficients <- function(map, theta) {
  array(replace(theta[map], is.na(map), 0), dim(map))
}

# The rate or the odds of each move of `model`, in logs, with a row for each of
# `keys`.
move_logs <- function(model, keys) {
  term_matrix(model$predictor, keys) %*%
    mapped_coefficients(model$map, model$theta)
}

# nolint start: object_name_linter.
#' @export
check_model.ergodic_regression <- function(model, arg) {
  check_stored(model, arg, "fit_chain", all(
    dim(model$map) == c(
      length(model$predictor$columns), lengths(model$moves)[1L]
    ),
    model$map %in% c(NA, seq_along(model$theta)), is.finite(model$theta),
    unlist(model$moves[c("from", "to")]) %in% seq_along(model$states)
  ))
}

#' @export
traits.ergodic_regression <- function(model) {
  new_traits(model,
    continuous = model$continuous, by = model$by, running = model[["running"]],
    regression = TRUE
  )
}

#' @export
transitions.ergodic_regression <- function(model, keys = NULL, needed = TRUE) {
  distinct <- distinct_keys(keys[model$by])
  if (anyNA(distinct$ranks[needed])) {
    abort("A covariate is missing where a move begins.", "covariate")
  }
  states <- model$states
  check_memory(
    (400 + 8 * length(states)^2) * nrow(distinct$keys),
    paste("A chain for each of", count_of(nrow(distinct$keys), "key"))
  )
  moves <- model$moves
  values <- exp(pmin(move_logs(model, distinct$keys), 100))
  values[, !moves$seen & model$theta[model$map[1L, ]] <= unseen_log] <- 0
  blank <- cells_matrix(integer(), integer(), 0, states, FALSE)
  cells <- cbind(moves$from, moves$to)
  stays <- cbind(seq_along(states), seq_along(states))
  matrices <- lapply(seq_len(nrow(values)), function(row) {
    x <- replace(blank, cells, values[row, ])
    totals <- .rowSums(x, length(states), length(states))
    if (model$continuous) replace(x, stays, -totals) else x / totals
  })
  list(matrices = matrices, member = distinct$ranks)
}

#' @export
cut_intervals.ergodic_regression <- function(model, keys, spans, speeds) {
  speeds <- speeds[speeds != 0]
  if (length(speeds) == 0L) {
    return(uncut_intervals(model, keys, spans))
  }
  n <- pmax(ceiling(spans / (model[["stride"]] %||% Inf) - 1e-9), 1)
  check_memory(record_bytes * sum(n), "Following the rates between the records")
  interval <- rep.int(seq_along(spans), n - 1)
  lead <- c(intersect("time", names(speeds)), names(speeds))[1L]
  cut_pieces(keys, spans, speeds, list(
    list(interval = interval, offset = sequence(n - 1) * (spans / n)[interval]),
    crossings(keys[[lead]], spans, speeds[[lead]], as.double(model[["breaks"]]))
  ))
}

#' @export
core_model.ergodic_regression <- function(model, keys = NULL, needed = TRUE,
                                          free = FALSE) {
  size <- length(model$states)
  moves <- cell_table(
    size, model$moves, 1, model$map, term_matrix(model$predictor, keys)
  )
  list(
    regime = seq_len(nrow(keys)),
    process = new_process(moves, size, model$continuous, model$theta)
  )
}

#' @export
absorbing_states.ergodic_regression <- function(model) {
  moves <- model$moves
  setdiff(seq_along(model$states), moves$from[moves$from != moves$to])
}

#' @export
model_theta.ergodic_regression <- function(model) {
  model$theta
}

#' @export
with_theta.ergodic_regression <- function(model, theta) {
  replace(model, "theta", list(theta))
}

#' @export
estimates.ergodic_regression <- function(model) {
  raw <- raw_coefficients(
    mapped_coefficients(model$map, model$theta), model$predictor
  )
  at <- which(!is.na(model$map) & model$moves$seen[col(raw)])
  move <- col(raw)[at]
  new_estimates(
    model$states[model$moves$from[move]], model$states[model$moves$to[move]],
    model$predictor$columns[row(raw)[at]], raw[at], "identity"
  )
}
# nolint end

# Over one piece of an interval, a log rate changes by no more than this. The
# rates of its middle then give its chances to about four digits.
most_piece_change <- 0.1

# The stride that the fitted regression `model` needs at `keys` (data frame).
needed_stride <- function(model, keys) {
  stride <- model[["stride"]] %||% Inf
  if (is.infinite(stride)) {
    return(stride)
  }
  keys <- take_rows(keys, spread_positions(nrow(keys), 500L))
  speeds <- c(model$running, c(time = 1)[intersect("time", model$by)])
  logs <- move_logs(model, keys)
  later <- move_logs(model, advance_keys(keys, speeds, stride / 16))
  # A rate that is next to nothing may change as it likes, and so may a few that
  # jump.
  changes <- 16 * abs(later - logs)[logs > max(logs) - 8]
  change <- stats::quantile(changes, 0.9, names = FALSE)
  stride * min(max(most_piece_change / change, 1 / 16), 1)
}
