weather <- labelled_rows(c("dry", "wet"), 0.875, 0.125, 0.25, 0.75)

test_that("a matrix reads the same however it was saved, with notes", {
  cases <- list(
    list(NA, ",dry,wet", "dry,0.875,0.125", "wet,0.25,0.75"),
    list(NA, "\ufeff,dry,wet\r", "dry,0.875,0.125\r", "wet,0.25,0.75\r"),
    list(NA, "x\tdry\twet", "dry\t8.75e-1\t.125", "wet\t1/4\t3/4"),
    list(NA, "    dry   wet", "dry 0.875 0.125", "wet 0.25  0.75"),
    list(NA, "dry,wet", "0.875,0.125", "0.25,0.75"),
    list(NA, "dry,0.875,0.125", "wet,0.25,0.75"),
    list(NA, ",wet,dry", "dry,0.125,0.875", "wet,0.75,0.25"),
    list(NA, ', "dry" , wet', '"dry", "0.875", 0.125', "wet , 0.25, 0.75"),
    list("commas as decimal", ";dry;wet", "dry;0,875;0,125", "wet;0,25;0,75"),
    list("percentages", ",dry,wet", "dry,87.5%,12.5 %", "wet,25%,75%"),
    list("percentages", ",dry,wet", "dry,87.5,12.5", "wet,25,75"),
    list("percentages", ",dry,wet", "dry,87.5%,12.5%", "wet,25,75"),
    list(
      "above the", "Odds, 2024", ",dry,wet", "dry,.875,.125", "wet,.25,.75"
    ),
    list("empty row", ",dry,wet", "dry,.875,.125", ",,", "wet,.25,.75"),
    list("empty column", ",,dry,wet", "dry,,.875,.125", "wet,,.25,.75"),
    list("of text", ",dry,wet", "dry,.875,.125", "wet,.25,.75", "Source: us"),
    list(
      "column of totals", ",dry,wet,Sum", "dry,.875,.125,1", "wet,.25,.75,1"
    ),
    list("later column", "dry,wet,from", ".875,.125,dry", ".25,.75,wet"),
    list("numbered rows", ",dry,wet", "1,.875,.125", "2,.25,.75"),
    list("empty", "||dry|wet|", "|---|---:|---|",
      "|dry|.875|.125|", "|wet|.25|.75|"
    )
  )
  for (case in cases) {
    lines <- unlist(case[-1L])
    said <- capture_messages(chain <- read_chain(text_file(lines, ext = "txt")))
    expect_equal(as.matrix(chain), weather, info = toString(lines))
    expect_length(said, length(chain$notes))
    if (is.na(case[[1L]])) {
      expect_length(said, 0L)
    } else {
      expect_match(chain$notes, case[[1L]], all = FALSE)
    }
  }
})

test_that("an unnamed matrix saved by R has numbered states", {
  file <- tempfile(fileext = ".csv")
  utils::write.csv(unname(weather), file)
  expect_equal(as.matrix(quiet_chain(file)), labelled_rows(1:2, t(weather)))
  utils::write.table(weather, file)
  expect_equal(as.matrix(quiet_chain(file)), weather)
})

test_that("a published table needs only its absorbing and withdrawn states", {
  file <- package_file("rating_table.csv")
  expect_refusal(read_chain(file), "shape", "\"D\", \"NR\".*absorbing.*drop")
  chain <- quiet_chain(file, absorbing = "D", drop = "NR")
  row <- c(0, 0, 0, 0.27, 0.81, 12.35, 46.58, 25.44)
  expect_equal(unname(as.matrix(chain)["CCC/C", ]), row / sum(row))
  expect_equal(unname(as.matrix(chain)["D", ]), c(rep(0, 7L), 1))
  expect_snapshot(chain)
  expect_output(print(summary(chain)), "Dropped \"NR\"")
})

test_that("dashes and empty cells are zero, unless the user objects", {
  file <- text_file(",a,b,c", "a,1,-,\u2013", "b,,1,0", "c,0,0,1")
  expect_equal(unname(as.matrix(quiet_chain(file))), diag(3))
  expect_refusal(read_chain(file, blank_zero = FALSE), "entries", "Line 3")
})

test_that("labels stay text", {
  file <- text_file(",01,1,1.0,NA", "01,0,1,0,0", "1,0,0,1,0", "1.0,0,0,0,1",
    "NA,1,0,0,0"
  )
  expect_identical(state_names(quiet_chain(file)), c("01", "1", "1.0", "NA"))
})

test_that("a state spelled in two ways is refused until it is renamed", {
  file <- text_file(",DRY,wet", "dry,.875,.125", "wet,.25,.75")
  expect_refusal(read_chain(file), "states", "letter case.*rename")
  expect_equal(as.matrix(quiet_chain(file, rename = tolower)), weather)
  expect_equal(as.matrix(quiet_chain(file, rename = c(DRY = "dry"))), weather)
  accents <- text_file(",\u00e9,b", "e\u0301,1,0", "b,0,1")
  expect_refusal(read_chain(accents), "states", "spelling.*rename")
  expect_warning(read_chain(text_file("1"), rename = c(x = "y")),
    class = "ergodic_warning_rename"
  )
})

test_that("edge lists are found by their header or their words", {
  edges <- c("dry,dry,.875", "dry,wet,.125", "wet,dry,.25", "wet,wet,.75")
  expect_equal(as.matrix(read_chain(text_file(edges))), weather)
  expect_equal(as.matrix(read_chain(text_file("From,To,P", edges))), weather)
  swapped <- text_file("target,source,weight", "a,a,.5", "b,a,.5", "a,b,1")
  expect_equal(as.matrix(read_chain(swapped))["b", "a"], 1)
  expect_refusal(read_chain(text_file(edges, edges[1L])), "entries", "once")
  numbered <- text_file("1,1,.875", "1,2,.125", "2,1,.25", "2,2,.75")
  expect_refusal(read_chain(numbered), "shape", "layout = \"edges\"")
  expect_equal(c(as.matrix(read_chain(numbered, layout = "edges"))), c(weather))
})

test_that("what cannot be read in one way is refused with its cause", {
  refused <- function(class, text, ...) {
    expect_refusal(read_chain(text_file(...)), class, text)
  }
  refused("shape", "stacked", rep(c("0.5,0.5", "0.1,0.9"), 3L))
  refused("shape", "repeated", ",a,b", "a,1,0", "b,0,1", "a,0,1", "b,1,0")
  refused("entries", "Line 3 has \"n/a\"", ",a,b", "a,1,0", "b,n/a,1")
  refused("entries", "not negative", ",a,b", "a,1.5,-0.5", "b,0,1")
  refused("ambiguous", "header = TRUE", "0,1,2", "1,0.5,0.5", "2,0,1")
  refused("row_sum", "by = \"column\"", ",a,b", "a,.9,.4", "b,.1,.6")
  refused("states", "no label", ",a,b", "a,1,0,7", "b,0,1")
  refused("empty", "no table", "just,words", "and,more")
})

test_that("a dropped column of row sizes is left out of the sums", {
  expected <- labelled_rows(1:3, 0.5, 0.5, 0, 0.1, 0.2, 0.7, 0.25, 0.75, 0)
  for (n in list(c(40, 10, 20), c(100, 99, 101))) {
    rows <- paste0(c("1,50,50,0,", "2,10,20,70,", "3,25,75,0,"), n)
    chain <- quiet_chain(text_file("before,1,2,3,n", rows), drop = "n")
    expect_equal(as.matrix(chain), expected)
    expect_equal(unname(chain$kept), rep(1, 3))
  }
  mistyped <- text_file("before,1,2,3,n", sub("25", "52", rows))
  expect_refusal(read_chain(mistyped, drop = "n"), "row_sum", "\"3\".* 127")
  both <- rbind(A = c(A = 0.4, B = 0.4, NR = 0.2, n = 30), B = c(0, 1, 0, 7))
  chain <- suppressMessages(markov_chain(both, drop = c("NR", "n")))
  expect_equal(c(as.matrix(chain)), c(0.5, 0, 0.5, 1))
  expect_equal(chain$kept, c(0.8, 1))
})

test_that("a number may be spelled one way across and another way down", {
  files <- list(
    c("state,1.0,2.0", "1,5,3", "2,2,6"), c(",2,1", "1.0,3,5", "2.0,6,2"),
    c("x;1,0;2,0", "1;5;3", "2;2;6"), c("state,01,02", "1,5,3", "2,2,6"),
    c("from,to,n", "1,1.0,5", "1,2.0,3", "2,1.0,2", "2,2.0,6")
  )
  for (lines in files) {
    expect_equal(
      as.matrix(quiet_counts(text_file(lines))), labelled_rows(1:2, 5, 3, 2, 6)
    )
  }
  apart <- quiet_counts(text_file(",1,1.0", "1,5,3", "1.0,2,6"))
  expect_identical(apart$states, c("1", "1.0"))
})
