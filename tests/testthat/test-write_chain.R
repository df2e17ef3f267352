test_that("random chains with awkward labels come back exactly", {
  skip_on_cran()
  set.seed(1)
  for (trial in 1:100) {
    chain <- awkward_chain()
    expect_true(survives_writing(chain), info = toString(quoted(chain$states)))
  }
})

test_that("a label that a spreadsheet would run stays text", {
  states <- c("=1+1", "+A1", "-x", "@SUM(1)", " =2", "'=3", "-1")
  file <- tempfile(fileext = ".csv")
  write_chain(markov_chain(diag(7), states), file)
  cells <- utils::read.csv(file, colClasses = "character")[[1L]]
  expect_identical(cells, c(paste0("'", states[1:6]), "-1"))
  expect_identical(state_names(quiet_chain(file)), states)
})

test_that("a sparse chain is written as edges", {
  ring <- markov_chain(Matrix::sparseMatrix(1:600, c(2:600, 1L), x = 1))
  file <- tempfile(fileext = ".tsv.bz2")
  expect_invisible(write_chain(ring, file))
  expect_identical(readLines(file, 1L), "from\tto\tprobability")
  expect_identical(read_chain(file)$matrix, ring$matrix)
})

test_that("a failed write leaves the old file, and nothing else", {
  folder <- withr::local_tempdir()
  file <- file.path(folder, "chain.csv")
  writeLines("old", file)
  expect_refusal(write_chain(matrix(1, 2, 2), file), "row_sum")
  # A line that is not text stops the writing after it has begun.
  expect_refusal(
    replace_file(file, list("new", sum), identity), "file",
    "Cannot write.*character"
  )
  expect_identical(readLines(file), "old")
  expect_identical(dir(folder, all.files = TRUE, no.. = TRUE), "chain.csv")
  expect_refusal(write_chain(diag(2), folder), "file", "ordinary file")
  expect_refusal(write_chain(diag(2), file.path(file, "x")), "file", "folder")
  expect_refusal(
    write_chain(diag(2), file.path(folder, "a.xlsx")), "file", "csv"
  )
})

test_that("links and permissions are kept, and a pipe is not replaced", {
  skip_on_os("windows")
  paths <- file.path(withr::local_tempdir(), c("file", "link", "pipe"))
  writeLines("old", paths[1L])
  Sys.chmod(paths[1L], "600")
  file.symlink(paths[1L], paths[2L])
  write_chain(diag(2), paths[2L])
  expect_length(state_names(read_chain(paths[1L])), 2L)
  expect_identical(format(file.mode(paths[1L])), "600")
  close(fifo(paths[3L], "w+"))
  expect_refusal(write_chain(diag(2), paths[3L]), "file", "ordinary file")
})

test_that("a chain of several blocks comes back whole", {
  skip_on_cran()
  set.seed(1)
  weights <- matrix(stats::rbinom(200^2, 9, 0.3), 200)
  chain <- markov_chain(weights, normalize = TRUE)
  file <- tempfile(fileext = ".csv")
  for (sparse in c(FALSE, TRUE)) {
    for (layout in c("edges", "matrix")) {
      write_chain(as.matrix(chain, sparse = sparse), file, layout)
      expect_identical(read_chain(file)$matrix, chain$matrix)
    }
  }
})
