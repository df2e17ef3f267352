# Any model as one plain chain, for the questions that have no horizon.
#
# Its states are the model's histories, once for each move of a timetable. Fixed
# rates become the uniformised chain, whose steps come at a fixed rate.

# A model whose keys rise for ever is followed until this share of paths is
# left, and for at most this many moves.
negligible_share <- 1e-13
most_followed <- 4096

# `model` under the user's `at` and `after`, as a list of:
# * `chain`: a known ergodic_chain, and `rate`: its steps in a unit of time.
# * `model`, with its `states` known.
# * `latest`: for each state of `chain`, its position in `states`.
# * `starts`: the labels of the starts, and `size`: the number of first states
#   of `chain`, in which they begin. `initial` is as from initial().
# * `timetable`, in place of `rate`, if the rates change.
# The question ends at the states `stops` (labels), if it is about reaching
# some. It discounts each step by `gamma` (number).
unfold_model <- function(model, at = NULL, after = NULL, stops = NULL,
                         gamma = 1) {
  outlook <- new_outlook(model, at, after)
  model <- outlook$model
  about <- traits(model)
  ends <- histories_ending(model, which(model$states %in% given_labels(stops)))
  speeds <- key_speeds(outlook)
  labels <- make.unique(rep(start_labels(model), about$layers))
  unfolded <- list(
    model = model, states = model$states, starts = start_labels(model),
    size = length(labels), at = outlook$at,
    initial = initial(model, first_keys(outlook$at))
  )
  if (has_changing_keys(outlook, speeds)) {
    timetable <- endless_timetable(outlook, speeds, ends, gamma)
    cycles <- identical(after, "cycle")
    if (about$continuous && cycles && is.null(stops)) {
      abort(c(
        "Rates that repeat in a cycle have no one long run.",
        i = "Follow them over some cycles with {.fn predict}."
      ), "model")
    }
    steps <- timetable_steps(timetable, if (about$continuous) ends)
    chain <- scheduled_chain(steps[timetable$turns], labels, cycles)
    unfolded$timetable <- if (about$continuous) timetable
    unfolded$rate <- if (!about$continuous) 1
  } else {
    found <- transitions(model, if (!is.null(at)) list2DF(outlook$at))
    matrix <- found$matrices[[found$member]]
    unfolded$rate <- 1 / about$lag
    if (about$continuous) {
      unfolded$rate <- uniform_rate(matrix)
      matrix <- matrix / unfolded$rate + diag(nrow(matrix))
    }
    if (!identical(rownames(matrix), labels)) {
      matrix <- square_matrix(matrix)
      dimnames(matrix) <- list(labels, labels)
    }
    chain <- new_chain(matrix)
  }
  c(unfolded, list(
    chain = chain, latest = rep_len(seq_along(model$states), nrow(chain$matrix))
  ))
}

# The timetable of `outlook`, whose keys change at `speeds`, as far as it need
# be followed. Its last move holds for ever, unless it is a cycle. Paths end at
# the histories `ends` (positions). `gamma` is as in unfold_model(). The result
# always has `turns`.
endless_timetable <- function(outlook, speeds, ends, gamma) {
  continuous <- traits(outlook$model)$continuous
  at <- outlook$at
  horizon <- if (any(lengths(at) > 1L)) {
    max(lengths(at))
  } else {
    time_span(outlook$model, keys_at(outlook, speeds, 0, 1), speeds)
  }
  if (is.infinite(horizon) && !is.null(outlook$after)) abort_endless(outlook)
  settled <- is.infinite(horizon)
  if (settled) horizon <- time_to_absorption(outlook, speeds, ends, gamma)
  if (!continuous) horizon <- ceiling(horizon - 1e-9)
  timetable <- new_timetable(outlook, max(horizon, !continuous, 1e-9), TRUE)
  if (length(timetable$turns) == 0L) timetable$turns <- rep(1L, timetable$kept)
  last <- timetable$matrices[[timetable$turns[timetable$kept]]]
  if (is.null(outlook$after) && !settled) {
    size <- length(outlook$model$states)
    cells <- move_cells(last)
    cells[1:2] <- lapply(cells[1:2], latest_states, size)
    if (continuous || any(cells$to %in% cells$from[cells$from != cells$to])) {
      abort(c(
        "The chain varies, and the answer depends on what follows the last move
         that is planned.",
        i = "Use {.code after = \"hold\"} if the last matrix goes on for ever,
             or {.code after = \"cycle\"} if the sequence repeats.",
        i = "For one matrix, use {.fn as.matrix} with {.arg at}."
      ), "model")
    }
  }
  timetable
}

# The time by which the model of `outlook` has absorbed all its paths, or taken
# them to the histories `ends` (positions). Its keys rise at `speeds`, and a
# discount `gamma` (number) absorbs paths too.
time_to_absorption <- function(outlook, speeds, ends, gamma) {
  model <- outlook$model
  continuous <- traits(model)$continuous
  block <- 128
  stride <- if (continuous) 1 / max(speeds, 1e-9) else 1
  left <- rep(1, length(start_labels(model)) * traits(model)$layers)
  stuck <- seq_along(left)
  time <- 0
  for (round in seq_len(most_followed / block)) {
    times <- time + stride * (seq_len(block) - 1)
    found <- transitions(model, keys_at(outlook, speeds, times, max(times) + 1),
      needed = seq_len(block) == 1L
    )
    matrices <- found$matrices[found$member[cumprod(!is.na(found$member)) > 0]]
    for (matrix in unique(matrices)) {
      cells <- move_cells(square_matrix(matrix))
      stuck <- setdiff(stuck, cells$from[cells$from != cells$to])
    }
    # While nothing has moved, nothing is known to be absorbed.
    done <- c(ends, if (length(stuck) < length(left)) stuck)
    steps <- timetable_steps(stops = ends, list(
      matrices = matrices, lags = stride, continuous = continuous
    ))
    for (step in steps) {
      left <- replace(as.vector(replace(left, done, 0) %*% step), done, 0)
      left <- left * gamma^stride
      time <- time + stride
      if (sum(left) < negligible_share) {
        return(time)
      }
    }
    if (continuous) stride <- 2 * stride
  }
  abort_endless(outlook)
}

abort_endless <- function(outlook) {
  abort(c(
    "The chain changes for ever, so {.arg at} must say how far to follow it.",
    i = "For example, {.code at = list({names(outlook$at)[1L]} = 1:100)}, with
         {.arg after}."
  ), "key")
}

# The chain that takes `steps` (list of square matrices on the histories
# `labels`) in turn. It then repeats them if it `cycles` (logical), and else
# holds the last.
scheduled_chain <- function(steps, labels, cycles) {
  n_moves <- length(steps)
  size <- length(labels)
  entries <- sum(vapply(steps, count_entries, 0))
  check_memory(100 * entries + 300 * size * n_moves, "Following the schedule")
  cells <- lapply(steps, matrix_cells)
  move <- rep(seq_len(n_moves), vapply(cells, nrow, 0L))
  following <- c(seq_len(n_moves)[-1L], if (cycles) 1L else n_moves)
  cells <- data.table::rbindlist(cells)
  new_chain(cells_matrix(
    (move - 1) * size + cells$from, (following[move] - 1) * size + cells$to,
    cells$value, paste(labels, "at move", rep(seq_len(n_moves), each = size)),
    n_moves * size > most_dense_states
  ))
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

# The positions in the chain of `unfolded` whose latest state is among `states`
# (positions in the model's).
unfolded_states <- function(unfolded, states) {
  which(unfolded$latest %in% states)
}

# `values` (numeric, over the chain of `unfolded`), at the starts and by name.
at_starts <- function(values, unfolded) {
  values <- from_starts(values[seq_len(unfolded$size)], unfolded$initial)
  stats::setNames(values, unfolded$starts)
}

# The mean of `values` (numeric, by true state) from each start, whose chances
# are `initial` (from initial()). An infinite value counts only where it can
# happen.
from_starts <- function(values, initial) {
  if (is.null(initial)) {
    return(values)
  }
  apply(initial, 1L, \(chances) sum((chances * values)[chances > 0]))
}

# The user's `start` for `model` under the keys `at`: its `chances` over the
# rows of transitions(), and the `start` itself, as a label or a distribution.
# NULL means the model's own, else its first state.
model_start <- function(model, start, at = NULL) {
  states <- model$states
  order <- model_order(model)
  hidden <- setdiff(rownames(emission(model)), states)
  if (length(hidden) > 0L && names_some_of(start, hidden)) {
    model <- with_hidden_start(model, start_chances(model$chain, start))
    return(c(list(start = start), model_start(model, NULL, at)["chances"]))
  }
  start <- start %||% model$start %||% states[1L]
  labels <- start_labels(model)
  by_history <- is_distribution(start, labels) ||
    rlang::is_string(start) && start %in% labels
  if (order > 1L && !by_history) {
    history <- states[start_history(start, states, order)]
    start <- paste(history, collapse = " > ")
  }
  start <- check_start(start, labels)
  chances <- as.double(if (is.numeric(start)) start else labels == start)
  initial <- initial(model, first_keys(at))
  list(
    start = start,
    chances = if (is.null(initial)) chances else drop(chances %*% initial)
  )
}

# Is `start` (any value) one of `labels`, or named by one?
names_some_of <- function(start, labels) {
  any((names(start) %||% if (is.atomic(start)) as_label(start)) %in% labels)
}
