split_counts <- function(n_states = 3L, seed = 1L) {
  withr::local_seed(seed)
  paths <- trajectories(lapply(c(400, 1, 250, 90), function(n) {
    sample(c(seq_len(n_states), NA), n, TRUE)
  }))
  n <- length(paths$codes)
  keys <- data.frame(
    group = sample(c("north", "south", NA), n, TRUE),
    period = sample(4, n, TRUE)
  )
  list(paths = paths, keys = keys, counts = count_strata(paths, keys))
}

# The strata of `counts` as a table() on the labels of the states.
strata_table <- function(counts) {
  rows <- counts$strata[rep(seq_along(counts$strata$n), counts$strata$n), ]
  table(
    rows$group, rows$period, counts$states[rows$from], counts$states[rows$to],
    useNA = "ifany"
  )
}

test_that("strata agree with table(), and the cells are their total", {
  for (n_states in c(3L, 20L)) {
    data <- split_counts(n_states)
    long <- as.data.frame(data$paths)
    state <- as.character(long$state)
    from <- which(diff(long$id) == 0 & !is.na(diff(as.integer(long$state))))
    expect_identical(strata_table(data$counts), table(
      data$keys$group[from], data$keys$period[from], state[from],
      state[from + 1L],
      useNA = "ifany"
    ))
    plain <- transition_counts(data$paths)
    expect_false("strata" %in% names(plain))
    expect_identical(
      check_counts(data$counts, "x")[names(plain)], plain[names(plain)]
    )
  }
})

test_that("strata survive adding and relabelling", {
  one <- split_counts()$counts
  two <- split_counts(seed = 2L)$counts
  turned <- restate_counts(two, c("3", "unseen", "1", "2"), "x")
  expect_identical(strata_table(turned), strata_table(two))
  expect_identical(
    strata_table(check_counts(one + turned, "x")),
    strata_table(one) + strata_table(two)
  )
})

test_that("counts that are split in other ways are not added", {
  data <- split_counts()
  others <- list(
    transition_counts(data$paths), count_strata(data$paths, data$keys[1L]),
    count_strata(data$paths, transform(data$keys, period = letters[period]))
  )
  for (other in others) expect_refusal(data$counts + other, "strata", "period")
})

test_that("strata that do not add up to the cells are damage", {
  counts <- split_counts()$counts
  for (column in c("from", "n")) {
    edited <- counts
    edited$strata[[column]][1L] <- edited$strata[[column]][1L] + 1L
    expect_refusal(print(edited), "damaged")
  }
})
