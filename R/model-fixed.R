# The methods that every model of one matrix shares: a plain chain, one of
# higher order, and one in continuous time. Any other kind overrides those that
# do not suit it.

# The chances or the rates of such a `model`.
member_matrix <- function(model) {
  model[["rates"]] %||% model$matrix
}

fixed_transitions <- function(model, keys = NULL, needed = TRUE) {
  list(
    matrices = list(member_matrix(model)),
    member = rep.int(1L, if (is.null(keys)) 1L else nrow(keys))
  )
}

uncut_intervals <- function(model, keys, spans, speeds) {
  list(interval = seq_along(spans), lag = spans, keys = keys)
}

endless_span <- function(model, keys, speeds) {
  Inf
}

with_own_states <- function(model, keys) {
  model
}

as_only_member <- function(model) {
  list(model)
}

with_only_member <- function(model, members, convert = identity) {
  inherit_from(members[[1L]], model)
}

nothing_hidden <- function(model, ...) {
  NULL
}

log_cells <- function(model) {
  log(move_cells(member_matrix(model))$value)
}

# A fit takes no chance or rate below this, so that each stays a parameter.
least_value <- 1e-12

# The chances in `matrix`, with the logs `theta` (numeric) in its positive cells
# and each row scaled to sum to 1.
with_log_chances <- function(matrix, theta) {
  cells <- move_cells(matrix)
  # A row's own maximum is taken out first, since only ratios matter.
  values <- exp(theta - stats::ave(theta, cells$from, FUN = max))
  matrix[cbind(cells$from, cells$to)] <- pmax(values, least_value)
  matrix / row_sums(matrix)
}

with_log_cells <- function(model, theta) {
  if (!traits(model)$continuous) {
    model$matrix <- with_log_chances(model$matrix, theta)
    return(model)
  }
  rates <- exp(pmax(theta, max(theta, -Inf) + log(least_value)))
  model$rates <- rate_matrix(move_cells(model$rates), rates, model$states)
  model
}

# The chances in `matrix` (labelled) that are neither 0 nor 1, as estimates of
# the `term` (string).
chance_estimates <- function(matrix, term) {
  cells <- matrix_cells(matrix)
  cells <- take_rows(cells, tabulate(cells$from)[cells$from] > 1L)
  new_estimates(
    rownames(matrix)[cells$from] %||% NA_character_, colnames(matrix)[cells$to],
    term, cells$value, "logit"
  )
}

cell_estimates <- function(model) {
  if (!traits(model)$continuous) {
    return(chance_estimates(model$matrix, "probability"))
  }
  cells <- move_cells(model$rates)
  states <- model$states
  new_estimates(
    states[cells$from], states[cells$to], "rate", cells$value, "log"
  )
}

# nolint start: object_name_linter.
#' @export
initial.ergodic_chain <- nothing_hidden
#' @export
initial.ergodic_model <- nothing_hidden
#' @export
emission.ergodic_chain <- nothing_hidden
#' @export
emission.ergodic_model <- nothing_hidden
#' @export
model_theta.ergodic_chain <- log_cells
#' @export
model_theta.ergodic_model <- log_cells
#' @export
with_theta.ergodic_chain <- with_log_cells
#' @export
with_theta.ergodic_model <- with_log_cells
#' @export
estimates.ergodic_chain <- cell_estimates
#' @export
estimates.ergodic_model <- cell_estimates
#' @export
transitions.ergodic_chain <- fixed_transitions
#' @export
transitions.ergodic_model <- fixed_transitions
#' @export
cut_intervals.ergodic_chain <- uncut_intervals
#' @export
cut_intervals.ergodic_model <- uncut_intervals
#' @export
time_span.ergodic_chain <- endless_span
#' @export
time_span.ergodic_model <- endless_span
#' @export
with_states.ergodic_chain <- with_own_states
#' @export
with_states.ergodic_model <- with_own_states
#' @export
model_members.ergodic_chain <- as_only_member
#' @export
model_members.ergodic_model <- as_only_member
#' @export
with_members.ergodic_chain <- with_only_member
#' @export
with_members.ergodic_model <- with_only_member
# nolint end

# `theta` (numeric) as a list of successive parts of these `sizes` (numeric).
split_theta <- function(theta, sizes) {
  Map(\(size, end) theta[end - size + seq_len(size)], sizes, cumsum(sizes))
}
