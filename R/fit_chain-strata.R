# Fits with more rows than states: one for each history, and for each group.

# The model for `moves` (from sample_moves()) under `spec`, as a fit. `counts`
# are its data, and `pooled` is as in fit_rows() and fit_rates().
fit_moves <- function(moves, counts, spec, pooled = NULL) {
  estimate <- if (spec$continuous) fit_rates else fit_rows
  new_fit(estimate(moves, counts$states, spec, pooled), counts, spec)
}

# `model` with the fields that every fit has.
new_fit <- function(model, counts, spec) {
  model[c("counts", "prior", "spec")] <- list(counts, spec$prior, spec)
  if (length(spec$absorbing) > 0L) model$absorbing <- spec$absorbing
  class(model) <- c("ergodic_fit", class(model))
  model
}

# The fits of which `fit` is made: itself, or one for each group.
fit_members <- function(fit) {
  if (is_varying(fit)) fit$chains else list(fit)
}

# The bytes of a fit apart from its matrix, and of the work on each entry.
bytes_per_fit <- 1e4
bytes_per_entry <- 48

# Refuses `n_groups` (number) fits under `spec` on `size` (number) states, if
# memory cannot hold them.
check_fit_size <- function(size, spec, n_groups = 1) {
  contexts <- n_groups * size^spec$order
  sparse <- size > most_dense_states && spec$order == 1L && !spec$continuous
  check_memory(
    n_groups * bytes_per_fit + bytes_per_entry * contexts * size^!sparse,
    paste("A fit with", format_length(contexts), "contexts"),
    if (n_groups > 1) {
      "Group the values of `by` more coarsely."
    } else {
      "Lower `order`, or merge some states."
    }
  )
}

# A varying fit, with a member for each group of `moves`. The rest is as in
# fit_moves().
fit_groups <- function(moves, counts, spec, pooled) {
  keys <- attr(moves, "keys")
  states <- counts$states
  check_fit_size(length(states), spec, nrow(keys))
  labels <- key_labels(keys)
  if (anyNA(labels) || anyDuplicated(key_ranks(labels))) {
    abort(c(
      "Each value of {.arg by} needs a label of its own.",
      x = "Some are empty, or differ only beyond their fifteenth digit.",
      i = "Fill in or round the covariates."
    ), "covariate")
  }
  rows <- split(seq_len(nrow(moves)), moves$group)
  own_spec <- replace(spec, "by", list(NULL))
  chains <- vector("list", length(rows))
  for (i in cli::cli_progress_along(rows, "Fitting the groups")) {
    own <- take_rows(moves, rows[[i]])
    cells <- list(
      from = latest_states(own$from, length(states)), to = own$to, n = own$n
    )
    own_counts <- new_counts(states, cells, new_design("unknown"))
    chains[[i]] <- fit_moves(own, own_counts, own_spec, pooled)
  }
  fit <- new_fit(new_varying_chain(chains, labels), counts, spec)
  fit$converged <- all(vapply(chains, `[[`, NA, "converged"))
  fit
}

# The `tables` (list of data frames), one for each member of `fit`, as one that
# begins with the keys of its groups.
bind_members <- function(tables, fit) {
  if (!is_varying(fit)) {
    return(tables[[1L]])
  }
  member <- rep(seq_along(tables), vapply(tables, nrow, 0L))
  list2DF(c(take_rows(fit$keys, member), data.table::rbindlist(tables)))
}

# For each member of `fit`, text to follow the name of one of its rows or moves.
member_labels <- function(fit) {
  if (is_varying(fit)) paste0(" (", key_text(fit$keys), ")") else ""
}
