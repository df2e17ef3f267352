# The moves of some paths, as a model sees them.

# as_paths(), with the columns and the reading of times that `model` needs.
model_paths <- function(x, model, arg) {
  as_paths(x, arg, keys = model[["by"]], continuous = is_continuous(model))
}

# `paths` (trajectories, the argument `arg`) for `model`. `keys` (data frame)
# has those of each code. Gives:
# - the `model`, with a chain for each key that the moves need;
# - the `paths` on its states. In continuous time, only their visits;
# - for each code, its `keys` (with `lag` in continuous time), the `history`
#   that ends there, and whether a move from it is `seen`.
match_paths <- function(paths, model, arg = "x",
                        keys = path_keys(paths, model[["by"]])) {
  if (is_varying(model) && is.null(first_chain(model))) {
    first <- match(TRUE, stats::complete.cases(keys), 1L)
    check_keys_known(keys, first, paths)
    model <- tabulate_chains(model, take_rows(keys, first))
  }
  paths <- drop_unseen_states(paths)
  codes <- match_states(paths$states, model$states, arg, "the model")
  paths[c("codes", "states")] <- list(codes[paths$codes], model$states)
  if (is_continuous(model)) {
    keys <- take_rows(keys, !is.na(paths$codes))
    paths <- visits_only(paths)
    keys$lag <- visit_lags(paths)
  }
  history <- path_histories(paths, model_order(model))
  seen <- !is.na(history) & !is.na(next_codes(paths))
  if (is_varying(model)) {
    # The stays of an absorbed path need no keys, and often lack them.
    needed <- which(seen & !(paths$codes == next_codes(paths) &
      paths$codes %in% absorbing_states(model)))
    check_keys_known(keys, needed, paths)
    model <- require_chains(model, take_rows(keys[model$by], needed))
  }
  list(
    model = model, paths = paths, keys = keys, history = history, seen = seen
  )
}

# `model` (varying chain), which must give a chain for every row of `keys`.
require_chains <- function(model, keys) {
  keys <- distinct_keys(keys)$keys
  model <- tabulate_chains(model, keys)
  find_chains(model, keys)
  model
}

# The distinct complete rows of `keys` (data frame) in order, and the `ranks` of
# all its rows among them.
distinct_keys <- function(keys) {
  ranks <- key_ranks(keys)
  first <- match(seq_len(max(ranks, 0L, na.rm = TRUE)), ranks)
  list(keys = take_rows(keys, first), ranks = ranks)
}

# The same for the rows for which `model` has a chain, or can compute one, as
# the `table` from context_table(). The `ranks` of the others are NA.
find_regimes <- function(model, keys) {
  distinct <- distinct_keys(keys)
  keys <- distinct$keys
  known <- rep(TRUE, nrow(keys))
  if (is_varying(model)) {
    model <- tabulate_chains(model, keys, needed = FALSE)
    known <- !is.na(match_keys(keys, model))
  }
  list(
    table = context_table(model, take_rows(keys, known)),
    ranks = replace(cumsum(known), !known, NA)[distinct$ranks]
  )
}

# The `model` and its `table` for `paths` (trajectories, the argument `arg`),
# and their moves: the `context`, the state it goes `to`, and the number of its
# `path`. An absorbed path's stays are left out where they have no keys.
model_moves <- function(paths, model, arg = "x") {
  matched <- match_paths(paths, model, arg)
  at <- which(matched$seen)
  if (length(at) == 0L) abort_no_data(arg, paths)
  regimes <- find_regimes(matched$model, take_rows(matched$keys, at))
  context <- (regimes$ranks - 1L) * n_histories(regimes$table) +
    matched$history[at]
  at <- at[!is.na(context)]
  list(
    model = matched$model, table = regimes$table,
    context = context[!is.na(context)],
    to = matched$paths$codes[at + 1L], path = path_numbers(matched$paths)[at]
  )
}

# The state after each code of `paths`. NA at the end of a path.
next_codes <- function(paths) {
  replace(c(paths$codes[-1L], NA), path_ends(paths), NA)
}

# `paths` without their missing states, and with the `times` of the rest.
visits_only <- function(paths) {
  kept <- !is.na(paths$codes)
  paths$times <- row_times(paths)[kept]
  paths$lengths <- tabulate(
    path_numbers(paths)[kept], length(paths$lengths)
  ) + 0
  paths$codes <- paths$codes[kept]
  paths$covariates <- NULL
  paths
}

# The time from each code of `paths` to the next. Subtraction leaves noise in
# the last digits, which would set equal lags apart.
visit_lags <- function(paths) {
  replace(signif(c(diff(paths$times), NA), 9L), path_ends(paths), NA)
}

# Refuses a missing value in the `rows` (positions) of `keys`, of `paths`.
check_keys_known <- function(keys, rows, paths) {
  for (key in names(keys)) {
    row <- rows[is.na(keys[[key]][rows])][1L]
    if (!is.na(row)) {
      path <- path_numbers(paths)[row] # nolint: object_usage_linter.
      abort(c(
        "The covariate {.val {key}} is missing where a move begins.",
        x = "See row {sequence(paths$lengths)[row]} of path
             {quoted(as_label(paths$ids[path] %||% path))}.",
        i = "Fill it in, or make the state of that row missing too."
      ), "covariate")
    }
  }
}
