#' A chain over several steps, or over a time
#'
#' `chain^t` is the chain that makes `t` steps at once. For a chain in
#' continuous time, it is the chain of the states a time `t` apart.
#'
#' A fraction of a step is the principal root of the matrix, if that is a chain.
#' Otherwise it goes through the nearest generator, as in [continuous_chain()],
#' with a note. A chain that varies by covariates gives one for each of their
#' values at the start, and those that are `running` rise on the way. One that
#' varies with time, remembers or has hidden states has no such chain.
#'
#' @param e1 A chain, or a model.
#' @param e2 Number, not negative: the steps, or the time.
#' @return A chain, as from [markov_chain()] or [varying_chain()].
#' @examples
#' yearly <- markov_chain(rbind(c(0.9, 0.1), c(0.3, 0.7)), c("good", "poor"))
#' yearly^5
#' yearly^(1 / 12)
#' @name chain_power
#' @export
`^.ergodic_chain` <- function(e1, e2) { # nolint: object_name_linter.
  time <- check_number(e2, 0, 2^53, arg = "t")
  chain_over(as_model(e1, "chain"), time)
}

#' @rdname chain_power
#' @export
`^.ergodic_model` <- `^.ergodic_chain` # nolint: object_name_linter.

# `model` over `time` (number). That of an estimate is an estimate too.
chain_over <- function(model, time) {
  about <- traits(model)
  if (about$order > 1L || any(clock_keys %in% about$by) || about$latent) {
    abort(c(
      "A chain that remembers, has hidden states or varies with time has no one
       chain over several steps.",
      i = "Use {.fn predict}, or take one matrix with {.fn as.matrix}."
    ), "model")
  }
  known <- as_known(model)
  power <- if (is.null(about$by)) {
    fixed_power(known, time)
  } else {
    keyed_power(known, time)
  }
  power$timing <- list(recording = about$recording["censored"])[
    !is.null(about$recording$censored)
  ]
  if (length(power$timing) == 0L) power$timing <- NULL
  derived_from(power, model, "chain_over", time)
}

# chain_over() for a known `model` of one matrix.
fixed_power <- function(model, time) {
  time <- time / traits(model)$lag
  notes <- model$notes
  if (traits(model)$continuous) {
    matrix <- transition_matrices(model$rates, time)
  } else if (time == floor(time)) {
    matrix <- convert_matrix(
      matrix_power(model$matrix, time), is_sparse(model$matrix)
    )
  } else {
    matrix <- exact_root(model$matrix, time %% 1)
    if (is.null(matrix)) {
      rates <- embed_chain(model)
      matrix <- transition_matrices(rates$rates, time %% 1)
      notes <- c(rates$notes, announce(
        "The fraction of a step was taken through a chain in continuous time."
      ))
    }
    matrix <- as.matrix(matrix_power(model$matrix, floor(time)) %*% matrix)
  }
  dimnames(matrix) <- list(model$states, model$states)
  new_chain(matrix, model$start, notes)
}

# The principal `power` (number) of `matrix`, or NULL if that is no chain.
exact_root <- function(matrix, power) {
  check_dense_size(nrow(matrix), "A fraction of a step", 36)
  root <- core(cpp_principal_power(
    convert_matrix(matrix, sparse = FALSE), power,
    new_execution(1L, "Taking the root")
  ))
  if (is.null(root) || !all(is.finite(root)) || min(root) < -1e-10) {
    return(NULL)
  }
  root[root < 1e-13] <- 0
  root / rowSums(root)
}

# chain_over() for a known `model` that has covariates. Each of its chains is
# the one over `time` from those keys, as the running ones rise.
keyed_power <- function(model, time) {
  about <- traits(model)
  over <- function(...) {
    outlook <- new_outlook(model, list(...))
    if (all(key_speeds(outlook, about$continuous || time > 1) == 0)) {
      return(fixed_power(chosen_member(outlook$model, outlook$at), time))
    }
    timetable <- new_timetable(outlook, time)
    steps <- timetable_steps(timetable)
    turns <- rep_len(c(timetable$turns, 1L), timetable$kept)
    states <- outlook$model$states
    matrix <- Reduce(chain_product, steps[turns], diag(length(states)))
    new_chain(structure(as.matrix(matrix), dimnames = list(states, states)))
  }
  keys <- model[["keys"]]
  if (!lists_members(model)) {
    empty <- list2DF(sapply(about$by, \(key) character(), simplify = FALSE))
    power <- new_varying_chain(list(), empty, over, model$start, model$notes)
  } else {
    typed <- lapply(keys, utils::type.convert, as.is = TRUE)
    numeric <- if (is.null(about$running)) about$by else names(about$running)
    keys[numeric] <- lapply(
      typed[numeric], \(x) if (is.numeric(x)) x + 0 else x
    )
    # Near its last keys, a model that runs has no chain for so long.
    chains <- lapply(seq_len(nrow(keys)), function(row) {
      tryCatch(do.call(over, take_rows(keys, row)),
        ergodic_error_key = function(error) if (row == 1L) stop(error)
      )
    })
    kept <- lengths(chains) > 0L
    power <- new_varying_chain(chains[kept], take_rows(model$keys, kept),
      start = model$start, notes = model$notes
    )
  }
  if (time > 0 && !is.null(about$running)) {
    power$running <- about$running * about$step * time
  }
  power
}
