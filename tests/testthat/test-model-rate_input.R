illness <- labelled_rows(
  c("well", "ill", "dead"), c(-0.3, 0.2, 0.1), c(
    1 / 3, -1 / 3 - 0.4, 0.4
  ), 0, 0, 0
)

test_that("rates are read as edges, or with a diagonal of zeros", {
  model <- continuous_chain(illness)
  edges <- as.data.frame(model)
  expect_equal(as.matrix(continuous_chain(edges)), illness)
  names(edges)[3L] <- "value"
  expect_equal(as.matrix(continuous_chain(edges)), illness)
  expect_equal(as.matrix(continuous_chain(pmax(illness, 0))), illness)
  flip <- continuous_chain(1 - diag(2))
  expect_equal(unname(as.matrix(flip)), 1 - 2 * diag(2))
  names(edges)[3L] <- "n"
  expect_refusal(continuous_chain(edges), "entries", "counts")
  expect_refusal(continuous_chain(abs(illness)), "row_sums")
})

test_that("an edge list of probabilities is still a chain to embed", {
  edges <- as.data.frame(continuous_chain(illness)^1)
  expect_equal(as.matrix(continuous_chain(edges)), illness)
})

test_that("written rates read back to the same doubles, in the same order", {
  for (rates in list(illness, illness[3:1, 3:1], 0 * illness)) {
    model <- continuous_chain(rates)
    for (layout in list(NULL, "edges")) {
      file <- withr::local_tempfile(fileext = ".csv")
      write_chain(model, file, layout)
      expect_identical(as.matrix(quiet_chain(file)), as.matrix(model))
    }
  }
})

test_that("a file holds rates if it says so, or if the user does", {
  expected <- labelled_rows(c("0", "1"), c(-2, 2), c(0.5, -0.5))
  rates <- function(..., ext = "tra", arguments = list()) {
    file <- text_file(..., ext = ext)
    as.matrix(do.call(quiet_chain, c(file, arguments)))
  }
  told <- list(rates = TRUE)
  expect_equal(rates("ctmc", "0 1 2", "1 0 0.5"), expected)
  expect_equal(
    rates("# Transitions (CTMC)", "2 3", "0 0 9", "0 1 2", "1 0 0.5"), expected
  )
  expect_equal(rates("2 2", "0 2:1", "1 0.5:0:go", arguments = told), expected)
  expect_refusal(rates("2 2", "0 1 2", "1 0 0.5"), "row_sum", "rates = TRUE")
  for (name in c("Rate", "failure_rate", "Rate (1/h)")) {
    header <- paste0("from,to,", name)
    expect_equal(rates(header, "0,1,2", "1,0,0.5", ext = "csv"), expected)
  }
  expect_equal(
    rates(";1;0", "0;2;\u22122", "1;-0,5;0,5", ext = "csv"), expected
  )
  expect_equal(
    rates(",0,1", "0,-,2", "1,0.5,-", ext = "csv", arguments = told), expected
  )
  expect_refusal(
    rates("ctmc", "0 1 2", arguments = list(drop = 1)), "input", "`drop`"
  )
})

test_that("PRISM's row form is read", {
  file <- text_file("2 3", "0 0.5:0 0.5:1", "1 1:1", ext = "tra")
  expect_equal(
    as.matrix(read_chain(file)), labelled_rows(c("0", "1"), 0.5, 0.5, 0, 1)
  )
})

test_that("large rates may have marks between thousands", {
  expected <- labelled_rows(c("a", "b"), c(-1200.5, 1200.5), c(2, -2))
  file <- text_file(";a;b", "a;-1.200,5;1.200,5", "b;2;-2")
  expect_equal(as.matrix(quiet_chain(file)), expected)
  unsure <- text_file("from;to;rate", "a;b;1.250", "b;a;2")
  expect_refusal(read_chain(unsure), "ambiguous", "`dec`")
  expect_error(read_chain(text_file(",A,B", "a,-1,1", "b,2,-2")), "letter case")
})

test_that("a diagonal may be NA, or miss by the rounding of printed rates", {
  expect_equal(
    as.matrix(continuous_chain(replace(illness, illness < 0 | diag(3), NA))),
    illness
  )
  printed <- function(stay) {
    quietly(continuous_chain(rbind(c(stay, 0.0061, 0.0061), c(1, -1, 0), 0)))
  }
  expect_equal(as.matrix(printed(-0.0123))[1L, 1L], -0.0122)
  expect_refusal(printed(-0.0125), "row_sums")
  expect_refusal(continuous_chain(rbind(c(-3, 2), c(1, -1))), "row_sums")
})

test_that("edges that are named as rates are not taken for chances", {
  edges <- data.frame(from = c("a", "b"), to = c("b", "a"), rate = 1)
  expect_refusal(markov_chain(edges), "rates", "continuous_chain")
  expect_refusal(markov_chain(2 - 2 * diag(2)), "row_sum", "continuous_chain")
  skip_if_not_installed("igraph")
  edges$rate <- c(2, 3)
  expect_equal(
    as.matrix(continuous_chain(igraph::graph_from_data_frame(edges))),
    labelled_rows(c("a", "b"), -2, 2, 3, -3)
  )
})
