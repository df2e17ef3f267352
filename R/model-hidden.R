# Hidden chains: a chain of true states, each of which emits a recorded one.
#
# If the two have the same labels, the records are misclassified, and forecasts
# are of the true states. Otherwise they are of the recorded ones. In discrete
# time a hidden and a recorded state together then form a chain.

# `chain` (a known model) emits by `emission` (labelled matrix). It begins by
# `initial` (named numeric), or for NULL in the state of each first record.
new_hidden_chain <- function(chain, emission, initial) {
  with_hidden_start(initial = initial, new_parametric("ergodic_hidden_chain",
    states = colnames(emission), chain = chain, emission = emission,
    start = NULL
  ))
}

is_misclassified <- function(model) {
  identical(model$states, model$chain$states)
}

# The hidden `model` with the distribution `initial` (named numeric or NULL) of
# its first true state, and with the `start` of its forecasts that follows.
with_hidden_start <- function(model, initial) {
  model["initial"] <- list(initial)
  if (!is.null(initial)) {
    shown <- drop(initial %*% model$emission)
    model$start <- if (is_misclassified(model)) initial else shown
  }
  model
}

# nolint start: object_name_linter.
#' @export
check_model.ergodic_hidden_chain <- function(model, arg) {
  check_stored(model, arg, "hidden_chain", {
    hidden <- check_model(model$chain, arg)$states
    initial <- model[["initial"]]
    identical(unname(dimnames(model$emission)), list(hidden, model$states)) &&
      all(model$emission >= 0, abs(rowSums(model$emission) - 1) < 1e-9) &&
      if (is.null(initial)) {
        is_misclassified(model)
      } else {
        is_distribution(initial, hidden)
      }
  })
}

#' @export
traits.ergodic_hidden_chain <- function(model) {
  inner <- traits(model$chain)
  apart <- !is_misclassified(model)
  new_traits(model,
    continuous = inner$continuous, by = inner$by, running = inner$running,
    regression = inner$regression, latent = TRUE,
    draws_first = !is.null(model[["initial"]]),
    layers = if (apart && !inner$continuous) nrow(model$emission) else 1L,
    emits = apart && inner$continuous
  )
}

#' @export
transitions.ergodic_hidden_chain <- function(model, keys = NULL,
                                             needed = TRUE) {
  found <- transitions(model$chain, keys, needed)
  if (traits(model)$layers > 1L) {
    hidden <- rep(seq_len(nrow(model$emission)), each = length(model$states))
    check_dense_size(length(hidden), "This chain", length(found$matrices))
    found$matrices <- lapply(found$matrices, function(matrix) {
      pairs <- unname(as.matrix(matrix))[hidden, hidden, drop = FALSE]
      times_factor(pairs, c(t(model$emission)))
    })
  }
  found
}

#' @export
initial.ergodic_hidden_chain <- function(model, ...) {
  if (is_misclassified(model)) {
    return(NULL)
  }
  # A state that cannot come first may still be asked about.
  given <- t(model$emission * (model$initial + 1e-300))
  given <- given / pmax(rowSums(given), 1e-300)
  if (traits(model)$emits) {
    return(unname(given))
  }
  do.call(cbind, lapply(asplit(given, 2L), diag, nrow = nrow(given)))
}

#' @export
emission.ergodic_hidden_chain <- function(model, ...) {
  model$emission
}

#' @export
cut_intervals.ergodic_hidden_chain <- function(model, keys, spans, speeds) {
  cut_intervals(model$chain, keys, spans, speeds)
}

#' @export
time_span.ergodic_hidden_chain <- function(model, keys, speeds) {
  time_span(model$chain, keys, speeds)
}

#' @export
core_model.ergodic_hidden_chain <- function(model, keys = NULL, needed = TRUE,
                                            free = FALSE) {
  found <- core_model(model$chain, keys, needed, free)
  process <- with_chance_table(found$process, "emission", model$emission, free)
  if (!is.null(model[["initial"]])) {
    process <- with_chance_table(process, "initial", t(model$initial), free)
  }
  process[c("direct", "n_recorded")] <- list(FALSE, length(model$states))
  list(regime = found$regime, process = process)
}

#' @export
absorbing_states.ergodic_hidden_chain <- function(model) {
  shows <- model$emission > 0
  final <- seq_len(nrow(shows)) %in% absorbing_states(model$chain) &
    rowSums(shows) == 1L
  unname(which(colSums(shows[!final, , drop = FALSE]) == 0L))
}

#' @export
model_theta.ergodic_hidden_chain <- function(model) {
  chances <- c(t(model$emission), model[["initial"]])
  c(model_theta(model$chain), log(unname(chances[chances > 0])))
}

#' @export
with_theta.ergodic_hidden_chain <- function(model, theta) {
  initial <- model[["initial"]]
  parts <- split_theta(theta, c(
    length(model_theta(model$chain)), sum(model$emission > 0), sum(initial > 0)
  ))
  model$chain <- with_theta(model$chain, parts[[1L]])
  model$emission <- with_log_chances(model$emission, parts[[2L]])
  if (!is.null(initial)) initial[] <- with_log_chances(t(initial), parts[[3L]])
  with_hidden_start(model, initial)
}

#' @export
estimates.ergodic_hidden_chain <- function(model) {
  list2DF(data.table::rbindlist(list(
    estimates(model$chain), chance_estimates(model$emission, "emission"),
    if (!is.null(model[["initial"]])) {
      chance_estimates(t(model$initial), "start")
    }
  )))
}
# nolint end

# Refuses `chain` (a model, the argument `arg`) as a part of a hidden chain or a
# mixture, unless it is of order 1, with known states that are not hidden.
check_inner_chain <- function(chain, arg) {
  about <- traits(chain)
  check_single_steps(about)
  if (about$order > 1L || about$latent || length(chain$states) == 0L) {
    abort(
      "{.arg {arg}} must be a chain of order 1 with no hidden states, and not
       one that a function gives.", "model"
    )
  }
}

# The user's `emission` as a labelled matrix, with a row for each of the
# `hidden` states (character). If its columns are those states, they are in that
# order too.
emission_table <- function(emission, hidden) {
  table <- as.matrix(entry_table(emission, "emission"))
  table <- table[
    state_order(rownames(table), nrow(table), hidden, "emission"), ,
    drop = FALSE
  ]
  recorded <- colnames(table) %||%
    if (ncol(table) == length(hidden)) hidden else seq_len(ncol(table))
  dimnames(table) <- list(hidden, check_labels(recorded, "emission"))
  if (setequal(hidden, colnames(table))) {
    table[, hidden, drop = FALSE]
  } else {
    table
  }
}

# Refuses the user's `true_start`, unless `emission` (matrix) is of
# misclassification.
check_true_start <- function(true_start, emission) {
  if (check_flag(true_start) &&
    !identical(rownames(emission), colnames(emission))) {
    abort(
      "{.arg true_start} needs hidden states that have the labels of the
       recorded ones.", "states"
    )
  }
}
