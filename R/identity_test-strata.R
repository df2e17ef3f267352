# Which periods, groups or lags differ from the model: a table, text and a plot.

# A data frame of every move within every stratum of `table`: its `key`,
# `level`, `from`, `to`, `observed`, `expected` and `residual`. `cells` is from
# compare_cells().
strata_cells <- function(cells, table) {
  cells <- take_rows(cells, cells$total > 0)
  by_key <- Map(function(strata, key) {
    sums <- pool_contexts(cells, table, as.integer(strata))
    list2DF(list(
      key = rep(key, nrow(sums)), level = levels(strata)[sums$stratum],
      from = table$states[sums$from], to = table$states[sums$to],
      observed = sums$n, expected = sums$expected,
      residual = cell_residuals(sums$n, sums$expected)
    ))
  }, table$strata, names(table$strata))
  list2DF(data.table::rbindlist(by_key))
}

# A row for each of the strata `levels` (list, by key) that has moves, with its
# worst move from `cells` (from strata_cells()). `p` (numeric or NULL) has the
# adjusted p-values of all the strata, key by key.
strata_table <- function(cells, levels, p) {
  all <- paste(rep(names(levels), lengths(levels)), unlist(levels))
  # The cells of a stratum are together.
  run <- data.table::rleidv(cells[c("key", "level")])
  sizes <- tabulate(run, max(run, 0L))
  worst <- unlist(Map(function(skip, size) {
    skip + which.max(abs(cells$residual[skip + seq_len(size)]))
  }, cumsum(sizes) - sizes, sizes))
  at <- match(paste(cells$key[worst], cells$level[worst]), all)
  list2DF(c(take_rows(cells[c("key", "level")], worst), list(
    n = sum_by(cells$observed, run, length(sizes)),
    p_adjusted = ifelse(is.infinite(cells$residual[worst]), 0, p[at] %||% NA)
  ), take_rows(cells[-(1:2)], worst)))
}

# The order of `strata` (from strata_table()), from the worst fit.
worst_strata <- function(strata) {
  order(strata$p_adjusted, -abs(strata$residual))
}

# Prints the worst of `strata`, from strata_table().
say_worst_strata <- function(strata) {
  say_findings(
    "Strata, worst first, each with its worst move",
    strata[worst_strata(strata), ], TRUE
  )
}

# Draws one panel: the residuals of the test `x` by stratum and move, for the
# key and the moves that fit worst. A star marks a stratum that differs.
draw_strata <- function(x) {
  key <- x$strata$key[worst_strata(x$strata)[1L]]
  strata <- x$strata[x$strata$key == key, ]
  cells <- x$strata_cells[x$strata_cells$key == key, ]
  move <- paste(short_labels(cells$from, 15L), ">", short_labels(cells$to, 8L))
  ids <- key_ranks(cells[c("from", "to")])
  shown <- utils::head(unique(ids[order(-abs(cells$residual))]), 10L)
  shown <- shown[order(match(shown, ids))]
  star <- ifelse(
    strata$p_adjusted <= x$alpha & !is.na(strata$p_adjusted), "*", ""
  )
  residuals <- matrix(0, length(shown), nrow(strata), dimnames = list(
    move[match(shown, ids)], paste0(star, strata$level)
  ))
  kept <- ids %in% shown
  at <- cbind(match(ids, shown), match(cells$level, strata$level))
  residuals[at[kept, , drop = FALSE]] <- cells$residual[kept]
  draw_residuals(residuals,
    main = paste0("By ", key, " (*: differs at level ", x$alpha, ")"),
    xlab = key, ylab = "Move", width = 26L
  )
}
