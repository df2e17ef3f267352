test_that("a compressed file is read whole, or refused if it was cut short", {
  skip_on_cran()
  # More than one block of the unpacking.
  lines <- paste0(long_lines(), ",", strrep("x", 50L))
  whole <- read_counts(text_file(lines), state = "state")
  for (suffix in c("gz", "bz2", "xz")) {
    file <- tempfile(fileext = paste0(".csv.", suffix))
    out <- match.fun(paste0(sub("2", "", suffix), "file"))(file, "wb",
      compression = 1L
    )
    writeLines(lines, out)
    close(out)
    expect_identical(read_counts(file, state = "state"), whole)
    bytes <- readBin(file, raw(), file.size(file))
    for (lost in c(4L, 20L, length(bytes) %/% 2L)) {
      writeBin(utils::head(bytes, -lost), file)
      expect_refusal(read_counts(file, state = "state"), "file", "cut short")
    }
  }
})

test_that("a file that a browser has already unpacked is still read", {
  file <- tempfile(fileext = ".csv.gz")
  writeLines(c("0,1", "1,0"), file)
  expect_equal(c(as.matrix(read_chain(file, header = FALSE))), c(0, 1, 1, 0))
})

test_that("unpacking stops at the limit on memory", {
  file <- text_file(strrep("0", 3e6), ext = "csv.gz")
  withr::local_options(ergodic.max_memory = 1e6)
  expect_refusal(read_chain(file), "limit", "Unpacking")
})
