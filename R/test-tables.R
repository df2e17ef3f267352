# A test of independence in many small tables, one for each state or history.
# The homogeneity and order tests differ in the tables and in the replicates.
#
# `tables` (list) has the `rows` and `columns` of each table, and the `counts`
# of one after another, column by column. A `plan` (list) says how to draw
# replicates: the name of a `binding`, a list of `arguments` for it for each
# kind of replicate, and the `moves` that one replicate passes over. It also has
# the `calibration` in words, its `approximations` as for level_verdict(), and
# other `cautions`. In place of a binding it may have a finished `test`.

most_table_cells <- 2e7

# The bytes that a test takes at its peak, as measured, for each step of its
# paths and each cell of its tables. Both allow for two threads. Each further
# thread takes `thread_bytes` more.
table_bytes <- c(step = 48, cell = 155)
thread_bytes <- c(step = 12, cell = 8)
# The order test takes less for each step, unless it shuffles whole paths.
order_step_bytes <- 24

# The arguments that both tests take, checked, as a list. `methods` (character)
# are the choices, with the default first.
table_settings <- function(method, methods, asymptotic, replicates, alpha, pool,
                           threads) {
  alpha <- check_probability(alpha)
  check_flag(asymptotic)
  list(
    method = check_choice(method, methods), asymptotic = asymptotic,
    replicates = check_replicates(replicates, if (!asymptotic) alpha),
    alpha = alpha, pool = if (!is.null(pool)) check_flag(pool),
    threads = check_whole(threads, 1, 1024)
  )
}

# Refuses tables of `cells` in all, made from `steps` of paths (both numbers).
# `remedy` (string) offers a way out. A step takes `bytes` (number).
check_table_size <- function(cells, steps, remedy,
                             bytes = table_bytes[["step"]]) {
  if (cells > most_table_cells) {
    abort(c(
      "The tables of this test would hold {format_count(cells)} cells.",
      x = "The limit is {format_count(most_table_cells)}.", i = "{remedy}"
    ), "limit")
  }
  check_memory(
    bytes * steps + table_bytes[["cell"]] * cells,
    "A test with tables this large", remedy
  )
}

# Refuses paths of too many `steps` to rearrange, at `bytes` each (numbers).
check_path_memory <- function(steps, bytes = table_bytes[["step"]]) {
  check_memory(bytes * steps, "Rearranging paths this long")
}

# A data frame of every cell of `tables`: its `table`, its `row` and `column`
# (numbered through all the tables), `n`, its row's `total` and `expected`.
table_cells <- function(tables) {
  owner <- rep.int(seq_along(tables$rows), tables$columns)
  height <- tables$rows[owner]
  column <- rep.int(seq_along(owner), height)
  row <- sequence(height, (cumsum(tables$rows) - tables$rows + 1L)[owner])
  table <- owner[column]
  margin <- function(by) sum_by(tables$counts, by, max(by))[by]
  total <- margin(row)
  list2DF(list(
    table = table, row = row, column = column, n = tables$counts, total = total,
    expected = total * margin(column) / pmax(margin(table), 1)
  ))
}

# The fields of the test of `tables`. An asymptotic test needs no `plan`.
# `by_table` and `cells` are for the caller to label.
test_tables <- function(tables, plan, settings) {
  tables$method <- settings$method
  scores <- core(cpp_score_tables(tables))
  total <- scores$summary$parts
  cells <- table_cells(tables)
  tested <- scores$freedom > 0
  test <- if (settings$asymptotic) {
    unsafe <- sparse_table_text(
      cells$expected[cells$expected > 0 & tested[cells$table]]
    )
    if (!is.null(unsafe)) warn("{unsafe}", "asymptotic")
    list(
      p.value = chi_square_p(total, sum(scores$freedom)),
      p_tables = holm(chi_square_p(scores$statistics, scores$freedom), tested),
      calibration = "the chi-square distribution", cautions = unsafe
    )
  } else {
    rank_tables(tables, scores, plan, settings)
  }
  name <- c(g = "G", pearson = "Pearson")[[settings$method]]
  size <- length(tested)
  moves <- sum_by(cells$n, cells$table, size)
  test$by_table <- list2DF(list(
    n = moves, statistic = scores$statistics, df = scores$freedom,
    tv = ifelse(moves > 0,
      sum_by(abs(cells$n - cells$expected), cells$table, size) / (2 * moves), NA
    ),
    p_adjusted = replace(test$p_tables, !tested, NA)
  ))
  test$p_tables <- NULL
  cells$residual <- cell_residuals(cells$n, cells$expected)
  c(
    list(
      statistic = stats::setNames(total, name),
      parameter = c(df = sum(scores$freedom)), alpha = settings$alpha
    ),
    test, list(cells = cells[cells$expected > 0 & tested[cells$table], ])
  )
}

# The `scores` of `tables`, ranked among the replicates of `plan`.
rank_tables <- function(tables, scores, plan, settings) {
  n <- settings$replicates
  cells <- length(tables$counts)
  bytes <- table_bytes + thread_bytes * (min(settings$threads, n) - 2)
  check_memory(
    sum(bytes * c(plan$moves %||% 0, cells)),
    "Rearranging the data", "Use fewer `threads`."
  )
  test <- plan$test %||%
    least_significant(lapply(plan$arguments, function(own) {
    rank_among(scores$summary, resample(
      plan$binding, c(own, settings$method), scores$summary, n,
      plan$moves + cells, draw_key(), settings$threads, "Rearranging the data"
    ))
  }))
  tied <- abs(test$null - test$statistic) <= 1e-9 * (1 + test$statistic)
  frozen <- mean(tied) > 0.5 && n >= 19L && any(scores$freedom > 0)
  c(test[c("p.value", "null", "replicates", "mc_error")], list(
    p_tables = test$p_families[[1L]], calibration = plan$calibration,
    approximations = plan$approximations,
    cautions = c(plan$cautions, if (frozen) {
      "The data have few rearrangements, so the test has little power."
    })
  ))
}

# The `most` (number) of `cells`, from test_tables(), with the largest
# residuals.
largest_residuals <- function(cells, most = 20L) {
  cells[utils::head(order(abs(cells$residual), decreasing = TRUE), most), ]
}
