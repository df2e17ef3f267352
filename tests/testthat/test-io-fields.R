test_that("a stray quote is refused by its line, wherever it is", {
  skip_on_cran()
  for (row in c("9999,1,\"a\"b", "9999,1,\"a", "\"99\" 99,1,a")) {
    for (line in c(3L, 15001L, 20002L)) {
      file <- text_file(append(long_lines(), row, line - 1L), eol = "\r\n")
      text <- paste("line", format_count(line), "")
      expect_refusal(read_trajectories(file), "quote", text)
    }
    expect_refusal(read_trajectories(file, layout = "wide"), "quote", text)
  }
})

test_that("sound quotes pass, also across the pieces in which a file is read", {
  notes <- c(
    "\"one,\ntwo\"", "5\" disk", "\"say \"\"no\"\"\"", " \"x\" ", "\"\""
  )
  lines <- long_lines()
  noted <- c("id,time,state,note", paste0(lines[-1L], ",", notes))
  expect_identical(
    read_trajectories(text_file(noted)), read_trajectories(text_file(lines))
  )
})

test_that("a line with too many fields is named, however far down", {
  file <- text_file(append(long_lines(), "9999,1,a,b", 15000L))
  expect_error(read_trajectories(file), "Line 15,001 has more fields",
    class = "ergodic_error"
  )
})
