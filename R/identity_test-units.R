# The identity test of a population's model, when its units differ from one
# another or have survey weights.

# The weights of the parts, in the core's order. Each key shares the last.
unit_weights <- c(diagonal = 1, drift = 1, pearson = 3, pearson_by = 2)
# With fewer effective units, flipping their signs is a rough guide.
least_units <- 30

# Is `x` (the user's data) tested unit by unit, under `settings`?
tests_units <- function(x, settings) {
  settings$paths_differ || has_weights(x)
}

# identity_data() for such a test: it also has the `moves`, from model_moves(),
# each with the `weight` of its unit.
unit_data <- function(x, model, settings, arg) {
  check_unused(list(
    asymptotic = if (settings$asymptotic) TRUE, digits = settings$digits,
    correlation = settings$correlation, horizon = settings$horizon,
    stop = settings$stop, across_gaps = if (settings$across_gaps) TRUE,
    timed = settings$timed
  ), "paths that share one chain and have no weights")
  if (settings$method == "g") {
    abort("Paths that differ need the combined or the Pearson {.arg method}.")
  }
  paths <- model_paths(x, model, arg)
  weights <- paths[["weights"]] %||% rep(1, length(paths$lengths))
  paths$weights <- NULL
  moves <- model_moves(paths, model, arg)
  used <- weights[unique(moves$path)]
  if (sum(used > 0) < 2L) {
    abort(c(
      "To allow for paths that differ, {.arg {arg}} needs several paths.",
      x = "It has {sum(used > 0)} with a move and a positive weight."
    ), "design")
  }
  moves$weight <- weights[moves$path] / mean(used)
  list(
    model = moves$model, moves = moves, n_units = sum(used)^2 / sum(used^2),
    counts = restate_counts(count_paths(paths), moves$table$states, arg)
  )
}

# test_identity() for `data` from unit_data().
test_units <- function(data, settings, key) {
  moves <- data$moves
  table <- moves$table
  table$strata <- context_strata(table)
  check_identity_memory(table, settings)
  summed <- sum_moves(
    list(from = moves$context, to = moves$to, n = moves$weight)
  )
  cells <- compare_cells(list(cells = summed), table)
  forbidden <- cells$p == 0
  inputs <- flip_inputs(moves, take_rows(cells, !forbidden), table)
  scores <- core(cpp_score_units(inputs))
  if (any(forbidden)) scores$parts[] <- Inf
  keys <- names(table$strata)
  weights <- c(unit_weights[1:3], stats::setNames(
    rep(unit_weights[[4L]] / length(keys), length(keys)),
    sprintf("pearson_by_%s", keys)
  ))
  if (settings$method == "pearson") weights[] <- names(weights) == "pearson"
  test <- rank_among(scores, weights = weights, resample(
    "cpp_flip_signs", list(inputs), scores, settings$replicates,
    length(inputs$cells) + 4 * nrow(cells), key, settings$threads,
    "Flipping the signs of the units"
  ))
  test$parts <- parts_table(test, scores, weights)
  test$approximations <- paste0(
    "The paths may differ from each other, so the reference was tested as the ",
    "population's, by flipping the sign of each path's residuals.",
    if (any(moves$weight != 1)) " The counts shown are weighted.",
    if (data$n_units < least_units) {
      paste0(" That is rough with about ", round(data$n_units), " paths.")
    }
  )
  plan <- list(table = table, counts = data$counts, assumes = c(
    "The paths are independent draws from the population.", "reference"
  ))
  identity_result(test, cells, forbidden, plan, data$model, settings)
}

# What the core needs of the possible `moves`, whose `cells` (data frame) are
# those of `table`.
flip_inputs <- function(moves, cells, table) {
  size <- as.double(length(table$states))
  at <- match(moves$context * size + moves$to, cells$from * size + cells$to)
  from <- context_states(cells$from, table)
  pooling <- function(items, n_items) {
    sums <- distinct_keys(
      list2DF(list(item = items, from = from, to = cells$to))
    )
    list(sums = sums$ranks, items = sums$keys$item, n_items = n_items)
  }
  by_key <- lapply(unname(table$strata), function(strata) {
    pooling(as.integer(strata)[cells$from], nlevels(strata))
  })
  possible <- !is.na(at)
  list(
    table = table, units = moves$path[possible], cells = at[possible],
    weights = moves$weight[possible],
    poolings = c(list(pooling(from, length(table$states))), by_key)
  )
}
