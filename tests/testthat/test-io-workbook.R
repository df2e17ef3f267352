skip_if_not_installed("readxl")
book <- package_file("weather.xlsx")

test_that("a sheet is read as its text would be", {
  expect_equal(
    as.matrix(quiet_chain(book, sheet = "chain")),
    labelled_rows(c("dry", "wet"), 0.8, 0.2, 0.375, 0.625)
  )
  days <- quiet_paths(book,
    sheet = 2, id = "station", time = "date", state = "weather", step = "day"
  )
  expect_identical(
    path_labels(days),
    list("01" = c("dry", "wet", "wet"), "1" = c("dry", "dry", NA, "wet"))
  )
})

test_that("the sheet must be clear, and the file a workbook", {
  expect_refusal(read_chain(book), "ambiguous", "\"chain\", \"days\".*`sheet`")
  expect_refusal(read_chain(book, sheet = 3), "file", "no `sheet` 3")
  expect_refusal(read_chain(text_file("1", ext = "xlsx")), "file", "workbook")
})

test_that("a sheet's size is checked before its cells are read", {
  withr::local_options(ergodic.max_memory = 1000)
  expect_refusal(read_chain(book, sheet = "chain"), "limit", "5 by 4 cells")
})

test_that("cells that read as empty are named, since they may hold errors", {
  # The cell C2 holds #REF!, and B3 holds #N/A.
  errors <- test_path("error_cells.xlsx")
  chain <- quiet_chain(errors, normalize = TRUE)
  expect_match(chain$notes, "2 empty cells as zero: B3, C2.*#REF!")
  expect_refusal(read_counts(errors), "entries", "B3.*holds an error")
})
