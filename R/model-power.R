#' A chain over several steps, or over a time
#'
#' `chain^t` is the chain that makes `t` steps at once. For a chain in
#' continuous time, it is the chain of the states a time `t` apart.
#'
#' A fraction of a step goes through the nearest generator, as in
#' [continuous_chain()], with a note. It is exact only if the chain has a
#' generator. A chain that varies by group gives one for each group. One that
#' varies with time or remembers has no such chain.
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

# `model` over `time` (number).
chain_over <- function(model, time) {
  if (model_order(model) > 1L || any(c("time", "step") %in% model[["by"]])) {
    abort(c(
      "A chain that remembers, or that varies with time, has no one chain over
       several steps.",
      i = "Use {.fn simulate}, or take one matrix with {.fn as.matrix}."
    ), "model")
  }
  if (is_varying(model)) {
    fun <- model$fun
    return(new_varying_chain(
      lapply(model$chains, chain_over, time), model$keys,
      if (!is.null(fun)) \(...) as_fixed_model(fun(...), "chains")^time,
      model$start, model$notes
    ))
  }
  notes <- model$notes
  if (is_continuous(model)) {
    matrix <- transition_matrices(model, time)
  } else {
    matrix <- convert_matrix(
      matrix_power(model$matrix, floor(time)), is_sparse(model$matrix)
    )
    if (time > floor(time)) {
      rates <- embed_chain(model)
      matrix <- as.matrix(matrix %*% transition_matrices(rates, time %% 1))
      notes <- c(rates$notes, announce(
        "The fraction of a step was taken through a chain in continuous time."
      ))
    }
  }
  dimnames(matrix) <- list(model$states, model$states)
  chain <- new_chain(matrix, model$start, notes)
  if (is_estimate(model)) chain$estimated <- TRUE
  chain
}

# `matrix` (stochastic matrix or dgCMatrix) to the power `k` (whole number).
# A power that fills up becomes dense.
matrix_power <- function(matrix, k) {
  if (k == 0) {
    at <- seq_len(nrow(matrix))
    return(cells_matrix(at, at, 1, rownames(matrix), is_sparse(matrix)))
  }
  if (k == 1) {
    return(matrix)
  }
  half <- matrix_power(matrix, k %/% 2)
  cells <- nrow(half)^2
  if (is_sparse(half) && 16 * count_entries(half) > cells &&
    32 * cells <= memory_limit()) {
    half <- as.matrix(half)
  }
  square <- chain_product(half, half)
  if (k %% 2 == 0) {
    return(square)
  }
  chain_product(square, if (is_sparse(square)) matrix else as.matrix(matrix))
}

# The product of two stochastic matrices. Its rows are rescaled, since an error
# in their sums would double with every squaring.
chain_product <- function(left, right) {
  entries <- as.double(nrow(left))^2
  if (is_sparse(left)) {
    entries <- min(entries, sum(diff(left@p) * row_sums(right != 0)))
  }
  check_memory(32 * entries, "The chain over so many steps")
  if (is.matrix(left) && is.matrix(right) && nrow(left) > 32L) {
    product <- core(cpp_compose(left, right, new_execution(
      getOption("ergodic.threads", 2L), "Multiplying matrices"
    )))
    dimnames(product) <- list(rownames(left), colnames(right))
    return(product)
  }
  product <- left %*% right
  product / row_sums(product)
}
