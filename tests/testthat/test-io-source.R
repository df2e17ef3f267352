readers <- list(read_chain, read_counts, read_trajectories)

test_that("a missing, empty or wrongly encoded file is named as such", {
  skip_on_cran()
  latin <- tempfile(fileext = ".csv")
  writeBin(charToRaw("state\n\xe9t\xe9\nhiver\n"), latin)
  for (read in readers) {
    expect_refusal(read(tempfile()), "file", "does not exist")
    expect_refusal(read(tempdir()), "file", "folder")
    expect_refusal(read(text_file(character())), "empty", "is empty")
    expect_refusal(read(text_file("\ufeff", " ")), "empty", "is empty")
    expect_refusal(read(latin), "encoding", "UTF-8.*`encoding`")
    expect_refusal(read(latin, encoding = "no such"), "encoding", "iconvlist")
  }
})

test_that("wrong bytes far down a long table are found", {
  for (row in c("9999,1,\xe9", "\xe9,1,a")) {
    file <- tempfile(fileext = ".csv")
    writeLines(c(long_lines(), row), file, useBytes = TRUE)
    expect_refusal(read_trajectories(file), "encoding")
  }
  writeLines(c(long_lines(), "9999,\xe9,a"), file, useBytes = TRUE)
  expect_refusal(read_trajectories(file), "time", "Cannot read the time")
})

test_that("a stated encoding is used", {
  text <- "state\n\u00e9t\u00e9\nhiver\n"
  for (encoding in c("latin1", "UTF-16LE", "UTF-8-BOM")) {
    file <- tempfile(fileext = ".csv")
    stored <- sub("-BOM", "", encoding)
    writeBin(iconv(text, "UTF-8", stored, toRaw = TRUE)[[1L]], file)
    expect_identical(
      state_names(read_trajectories(file, encoding = encoding)),
      c("hiver", "\u00e9t\u00e9")
    )
  }
})

test_that("cut and scrambled samples are read or refused, and nothing else", {
  skip_on_cran()
  set.seed(1)
  outcomes <- unlist(lapply(sample_files(), function(sample) {
    expect_identical(read_outcome(sample$read, sample$file), "read")
    replicate(5L, read_outcome(sample$read, damaged_copy(sample$file)))
  }))
  expect_setequal(outcomes, c("read", "refused"))
})

test_that("an unusable argument gets a classed error", {
  skip_on_cran()
  file <- text_file("id,time,state", "1,2020-01-01,a", "1,2020-02-01,b")
  text <- list(NA_character_, character(), strrep("z", 2e4), 1)
  if (l10n_info()[["UTF-8"]]) text <- c(text, "\xff{x}")
  for (value in text) {
    for (read in readers) expect_error(read(value), class = "ergodic_error")
    expect_error(write_chain(diag(2), value), class = "ergodic_error")
    for (name in c("format", "encoding", "layout", "sep")) {
      arguments <- stats::setNames(list(file, value), c("file", name))
      expect_error(
        do.call(read_trajectories, arguments), class = "ergodic_error"
      )
    }
  }
  for (value in list(sum, data.frame(), "\xff", 9)) {
    expect_refusal(read_trajectories(file, columns = value), "column")
    expect_refusal(read_trajectories(file, id = value), "column")
  }
  expect_refusal(read_trajectories(file, rename = sum), "input", "failed")
  expect_refusal(read_trajectories(file, rename = "a"), "input", "named")
  expect_refusal(read_trajectories(file, sheet = 1), "input", "workbook")
  expect_refusal(read_chain(file, absorbng = "D"), "input", "absorbng")
})

test_that("another program's file is pointed to its reader", {
  skip_on_cran()
  wanted <- c(dta = "haven", SAV = "haven", rds = "readRDS", parquet = "arrow")
  for (ext in names(wanted)) {
    file <- tempfile(fileext = paste0(".", ext))
    writeBin(as.raw(c(0x24, 0x46, 0, 0xff)), file)
    for (read in c(readers, count_file)) {
      expect_refusal(read(file), "file", wanted[[ext]])
    }
  }
  expect_length(read_chain(text_file(",a", "a,1", ext = "mat"))$states, 1L)
})
