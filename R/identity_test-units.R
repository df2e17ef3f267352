# The identity test of a population's model, when its units differ from one
# another or have survey weights.

# The weights of the parts. Each key shares the last.
unit_weights <- c(diagonal = 1, drift = 1, pearson = 3, pearson_by = 2)

# test_identity() for `data` whose paths are tested unit by unit.
test_units <- function(data, settings, key) {
  if (settings$method == "g") {
    abort("Paths that differ need the combined or the Pearson {.arg method}.")
  }
  model <- data$model
  records <- scale_weights(data$records)
  weights <- records$units$weight[records$units$weight > 0]
  if (length(weights) < 2L) {
    abort(c(
      "To allow for paths that differ, {.arg x} needs several paths.",
      x = "It has {length(weights)} with a move and a positive weight."
    ), "design")
  }
  around <- if (is_estimate(model)) model_draws(model)
  records$model <- around$centre %||% model
  panel <- new_panel(records)
  keys <- panel_strata(panel, records)
  unit <- records$rows$unit[panel$row]
  everywhere <- factor(integer(length(unit)))
  tables <- lapply(c(list(everywhere), keys), residual_columns,
    panel = panel, groups = flip_groups(unit)
  )
  residuals <- unit_residuals(tables, records, records$units$weight[unit])
  if (!is.null(around)) {
    residuals$errors <- keep_seed({
      set.seed(key[1L] %% .Machine$integer.max)
      drawn_errors(tables, panel, around, residuals$directions)
    })
  }
  parts <- c(unit_weights[1:3], stats::setNames(
    rep(unit_weights[[4L]] / length(keys), length(keys)),
    sprintf("pearson_by_%s", names(keys))
  ))
  if (settings$method == "pearson") parts[] <- names(parts) == "pearson"
  impossible <- tables[[1L]]$impossible
  test <- rank_flips(residuals, parts, settings, key, nrow(impossible) > 0L)
  test$approximations <- c(drawn_text(around), data$doubts, paste(
    "The paths may differ from each other, so the reference was tested as the",
    "population's,", flips_text(weights)
  ))
  found <- predicted_findings(tables[[1L]]$cells, impossible, model)
  if (length(keys) > 0L) {
    found$levels <- lapply(keys, levels)
    found$strata_cells <- table_cells_by_key(
      lapply(tables[-1L], `[[`, "cells"), found$levels, model
    )
  }
  plan <- list(counts = data$counts, assumes = c(
    "The paths are independent draws from the population.", "reference"
  ))
  identity_result(test, found, plan, model, settings)
}

# The moves of `panel` within the levels of `key` (factor, by row): their
# `cells` as from expected_moves(), the `residuals` of each of `groups`
# (integer, by row) in a column for each cell, and the `impossible` moves.
residual_columns <- function(key, panel, groups) {
  n_groups <- max(groups)
  moves <- expected_moves(panel, (as.integer(key) - 1L) * n_groups + groups)
  group <- (moves$stratum - 1L) %% n_groups + 1L
  distinct <- distinct_keys(list2DF(list(
    stratum = (moves$stratum - 1L) %/% n_groups + 1L, from = moves$from,
    to = moves$to
  )))
  cells <- distinct$keys
  cells$observed <- sum_by(moves$observed, distinct$ranks, nrow(cells))
  cells$expected <- sum_by(moves$expected, distinct$ranks, nrow(cells))
  check_memory(32 * n_groups * nrow(cells), "The residuals of the paths")
  residuals <- matrix(0, n_groups, nrow(cells))
  residuals[cbind(group, distinct$ranks)] <- moves$observed - moves$expected
  list(
    cells = cells, residuals = residuals, key = key,
    impossible = attr(moves, "impossible")
  )
}

# What rank_flips() needs of `tables` (list, from residual_columns()) of
# `records`, whose rows have these `weights` (numeric). The first table has all
# the moves, and gives two more columns by its `directions`: the changes of
# state, and their drift.
unit_residuals <- function(tables, records, weights) {
  size <- length(records$model$states)
  cells <- tables[[1L]]$cells
  from <- latest_states(cells$from, size)
  directions <- cbind(cells$to != from, sign(cells$to - from))
  scales <- lapply(
    tables, \(x) flip_scales(x$cells$expected, weights[weights > 0])
  )
  n_levels <- vapply(tables[-1L], \(table) nlevels(table$key), 0L)
  items <- Map(
    \(table, before) before + table$cells$stratum,
    tables[-1L], size + cumsum(n_levels) - n_levels
  )
  list(
    units = do.call(cbind, c(
      list(tables[[1L]]$residuals %*% directions),
      lapply(tables, `[[`, "residuals")
    )),
    scales = c(rep(sum(scales[[1L]]), 2L), unlist(scales)),
    parts = c(1:2, rep.int(seq_along(tables) + 2L, lengths(scales))),
    items = as.integer(c(NA, NA, from, unlist(items))),
    families = c(size, sum(n_levels)), directions = directions
  )
}

# What the error of an estimate adds to the columns of unit_residuals(), with a
# row for each of some models that are drawn from `around` it.
drawn_errors <- function(tables, panel, around, directions) {
  along <- cli::cli_progress_along(seq_len(n_test_draws), "Drawing")
  draws <- lapply(along, function(i) {
    panel$process <- panel_model(panel, around$draw())$process
    shifts <- lapply(tables, function(table) {
      drawn <- expected_moves(panel, as.integer(table$key))
      cells <- table$cells
      ranks <- key_ranks(rbind(cells[1:3], drawn[1:3]))
      at <- match(ranks[seq_len(nrow(cells))], ranks[-seq_len(nrow(cells))])
      replace(drawn$expected[at], is.na(at), 0) - cells$expected
    })
    c(shifts[[1L]] %*% directions, unlist(shifts))
  })
  do.call(rbind, draws)
}
