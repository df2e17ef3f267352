tra <- \(...) read_chain(text_file(..., ext = "tra"))
mtx <- \(kind, ...) {
  text_file(paste("%%MatrixMarket matrix", kind), "% note", ..., ext = "mtx")
}

test_that("PRISM's states count from 0", {
  expect_equal(
    as.matrix(tra("# DTMC", "2 3", "0 0 1/4 go", "0 1 0.75", "1\t1 1")),
    labelled_rows(c("0", "1"), 0.25, 0.75, 0, 1)
  )
})

test_that("Matrix Market files agree with the Matrix package", {
  set.seed(1)
  counts <- Matrix::rsparsematrix(6L, 6L, 0.6, rand.x = \(n) sample(9, n, TRUE))
  file <- tempfile(fileext = ".mtx")
  for (table in list(counts, Matrix::forceSymmetric(counts))) {
    Matrix::writeMM(table, file)
    expect_equal(c(as.matrix(read_counts(file))), as.vector(table))
  }
  entries <- function(...) c(as.matrix(read_counts(mtx(...))))
  expect_equal(entries("array integer general", "2 2", 1:4), 1:4)
  expect_equal(entries("array real symmetric", "2 2", 1:3), c(1, 2, 2, 3))
  expect_equal(
    entries("coordinate pattern general", "2 2 1", "1 2"), c(0, 0, 1, 0)
  )
})

test_that("a large ring stays sparse", {
  ring <- tra("1000 1000", paste(0:999, c(1:999, 0), 1))
  expect_s4_class(ring$matrix, "dgCMatrix")
  expect_equal(ring$matrix["999", "0"], 1)
})

test_that("an absurd size is refused before anything is built", {
  expect_refusal(tra("1000000000000 1", "0 0 1"), "limit", "10,000,000")
  expect_refusal(tra("9000000 1", "0 0 1"), "limit", "two states")
  expect_refusal(tra("2 1e15", "0 0 1"), "limit", "entries")
  expect_refusal(
    read_chain(mtx("array real general", "99999 99999", 1)), "limit"
  )
})

test_that("entries must fit the declared size", {
  expect_refusal(tra("2 3", "0 1 1", "1 0 1"), "file", "cut short")
  expect_refusal(tra("2 2", "0 2 1", "1 0 1"), "states", "0 to 1")
  expect_refusal(tra("2 2", "0 1 1", "1 0"), "entries", "Line 3")
  expect_refusal(tra("2 2 2", "0 0 1 1", "1 0 0 1"), "file", "decision process")
  expect_refusal(read_chain(mtx("array complex general", "1 1", 1)), "file")
})

test_that("entries for one move add up, and dtmc may stand for the size", {
  expected <- labelled_rows(c("0", "1"), 0, 1, 1, 0)
  lines <- c("0 1 0.5 a", "0 1 0.5 b", "1 0 1")
  for (top in list("2 3", "dtmc", c("DTMC", "2 3"))) {
    expect_equal(as.matrix(tra(top, lines)), expected)
  }
  file <- mtx("coordinate integer general", "2 2 3", "1 2 3", "1 2 4", "2 1 1")
  expect_equal(c(as.matrix(read_counts(file))), c(0, 1, 7, 0))
  expect_refusal(tra("2 3", "0 1 2", "0 1 -1", "1 0 1"), "entries", "negative")
  expect_refusal(tra("dtmc", "0 99999999 1"), "limit")
})

test_that("rates are not taken for probabilities", {
  for (top in list(c("# Transitions (CTMC)", "2 2"), "ctmc")) {
    file <- text_file(top, "0 1 1", "1 0 1", ext = "tra")
    expect_s3_class(read_chain(file), "ergodic_continuous_chain")
    expect_refusal(read_counts(file), "rates", "continuous time")
  }
  expect_refusal(tra("2 2", "0 1 3", "1 0 0.5"), "row_sum", "chain of jumps")
  expect_refusal(tra("mdp", "0 0 1 1"), "file", "decision process")
  expect_refusal(markov_chain(rbind(c(-2, 2), c(1, -1))), "entries", "rates")
})
