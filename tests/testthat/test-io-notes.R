test_that("the notes of chunks are merged, and numbered by the file's lines", {
  source <- new_source(text_file("a"), "UTF-8")
  chunk <- function(above, n) {
    source$lines_above <- above
    collect_notes(source, note_repair(source,
      "Skipped {count_of(count, 'row')}, from line {line}.",
      kind = "idle", count = n, line = 3
    ))$notes
  }
  expect_silent(notes <- c(chunk(100, 1), chunk(200, 4)))
  expect_named(notes, c("idle", "idle"))
  expect_message(show_notes(source, notes), "Skipped 5 rows, from line 103.")
  expect_identical(source$notes, "Skipped 5 rows, from line 103.")
})
