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

# nolint start: object_name_linter.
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
