# Any model as one plain chain, for the questions that have no horizon.
#
# Its states are the model's histories, once for each move of a schedule. In
# continuous time it is the uniformised chain, whose steps come at a fixed rate.

# `model` under the user's `at` and `after`, as a list of:
# * `chain`: a known ergodic_chain, and `rate`: its steps in a unit of time.
# * `model`, with the chains that were needed, and its `states`.
# * `latest`: for each state of `chain`, its position in `states`.
# * `starts`: the labels of the first states of `chain`, where paths begin.
unfold_model <- function(model, at = NULL, after = NULL) {
  at <- check_at(at, model)
  if (!is.null(after)) {
    if (is.null(at)) {
      abort("{.arg after} is for a chain that varies, and this one does not.")
    }
    if (!rlang::is_string(after)) after <- list(after)
    after <- check_choice(after, c("hold", "cycle"), "after")
  }
  schedule <- schedule_moves(model, at, planned_moves(model, at))
  model <- schedule$model
  members <- model_members(model)[schedule$members]
  first <- members[[1L]]
  if (!is_steady(at)) check_endless(members, after)
  rate <- if (is_continuous(first)) uniform_rate(first$rates) else 1
  chain <- if (length(members) > 1L) {
    scheduled_chain(members, after %||% "hold")
  } else {
    new_chain(step_matrix(first, rate, labelled = TRUE))
  }
  list(
    chain = chain, rate = rate, model = model, states = model$states,
    latest = rep_len(seq_along(model$states), length(chain$states)),
    starts = start_labels(model)
  )
}

# Refuses `members` (list of chains, one for each move) unless `after` (string
# or NULL) says what follows the last, or that one absorbs every path.
check_endless <- function(members, after) {
  last <- members[[length(members)]]
  if (is_continuous(last) && (length(members) > 1L || is.null(after))) {
    abort(c(
      "Rates that change with time have an answer only over a horizon.",
      i = "Use {.fn predict}, {.fn passage_times} or {.fn expected_reward}, or
           take one matrix with {.fn as.matrix}."
    ), "model")
  }
  if (is.null(after) && !all(row_cells(last)$to %in% absorbing_states(last))) {
    abort(c(
      "The chain varies, and the answer depends on what follows the last move
       that is planned.",
      i = "Use {.code after = \"hold\"} if the last matrix goes on for ever, or
           {.code after = \"cycle\"} if the sequence repeats.",
      i = "For one matrix, use {.fn as.matrix} with {.arg at}."
    ), "model")
  }
}

# A rate of steps that is at least twice every total of `rates` (matrix). It is
# a power of two, so that dividing by it is exact.
uniform_rate <- function(rates) {
  fastest <- max(-diag(rates))
  if (fastest > 0) 2^min(ceiling(log2(fastest)) + 1, 1023) else 1
}

# The labels of the starts of `model`: its states, or its histories.
start_labels <- function(model) {
  order <- model_order(model)
  if (order == 1L) {
    return(model$states)
  }
  history_labels(seq_len(length(model$states)^order), model$states, order)
}

# The square matrix that moves `chain` (a model that does not vary) from history
# to history, or by one step at `rate` (number) in continuous time. Histories
# have names only if it is `labelled` (logical).
step_matrix <- function(chain, rate = 1, labelled = FALSE) {
  if (is_continuous(chain)) {
    moves <- chain$rates / rate
    stays <- cbind(seq_along(chain$states), seq_along(chain$states))
    moves[stays] <- moves[stays] + 1
    return(moves)
  }
  if (is_plain(chain)) {
    return(chain$matrix)
  }
  n <- nrow(chain$matrix)
  check_memory(
    80 * length(entry_values(chain$matrix)) + labelled * 200 * n,
    "The moves between histories"
  )
  cells <- matrix_cells(chain$matrix)
  cells_matrix(
    cells$from, ((cells$from - 1) * length(chain$states)) %% n + cells$to,
    cells$value, if (labelled) start_labels(chain) else character(n),
    n > most_dense_states
  )
}

# The chain that takes `members` (list of chains in discrete time) in turn, and
# goes on as `after` (string) says.
scheduled_chain <- function(members, after) {
  n_moves <- length(members)
  labels <- start_labels(members[[1L]])
  size <- length(labels)
  entries <- sum(vapply(members, \(chain) count_entries(chain$matrix), 0))
  check_memory(100 * entries + 300 * size * n_moves, "Following the schedule")
  cells <- lapply(members, \(chain) matrix_cells(step_matrix(chain)))
  move <- rep(seq_len(n_moves), vapply(cells, nrow, 0L))
  following <- c(seq_len(n_moves)[-1L], if (after == "cycle") 1L else n_moves)
  cells <- data.table::rbindlist(cells)
  new_chain(cells_matrix(
    (move - 1) * size + cells$from, (following[move] - 1) * size + cells$to,
    cells$value, paste(labels, "at move", rep(seq_len(n_moves), each = size)),
    n_moves * size > most_dense_states
  ))
}

# The positions in the chain of `unfolded` whose latest state is among `states`
# (positions in the model's).
unfolded_states <- function(unfolded, states) {
  which(unfolded$latest %in% states)
}

# `values` (numeric, over the chain of `unfolded`), at the starts and by name.
at_starts <- function(values, unfolded) {
  stats::setNames(values[seq_along(unfolded$starts)], unfolded$starts)
}

# The user's `start` for `model`: its `chances` over the histories, and the
# `start` itself, as a label or a distribution. NULL means the model's own, else
# its first state.
model_start <- function(model, start) {
  states <- model$states
  order <- model_order(model)
  start <- start %||% model$start %||% states[1L]
  labels <- start_labels(model)
  by_history <- is_distribution(start, labels) ||
    rlang::is_string(start) && start %in% labels
  if (order > 1L && !by_history) {
    history <- states[start_history(start, states, order)]
    start <- paste(history, collapse = " > ")
  }
  start <- check_start(start, labels)
  chances <- if (is.numeric(start)) start else labels == start
  list(start = start, chances = as.double(chances))
}
