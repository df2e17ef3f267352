# The counts of `frame`, from memory and from a file, which must agree.
both_routes <- function(frame, ...) {
  file <- tempfile(fileext = ".csv")
  utils::write.csv(frame, file, row.names = FALSE, na = "")
  table <- as.matrix(suppressMessages(transition_counts(frame, ...)))
  states <- rownames(table)
  from_file <- as.matrix(suppressMessages(read_counts(file, ...)))
  testthat::expect_setequal(rownames(from_file), states)
  testthat::expect_equal(from_file[states, states], table)
  table
}

moves <- data.frame(From = c("A", "B", "A", "A"), To = c("B", "A", "B", "A"))
once <- labelled_rows(c("A", "B"), 1, 2, 1, 0)

test_that("each row is one move, and ids and times are not counts", {
  extras <- list(
    list(), list(ID = 101:104), list(loan_id = 4:1, Time = 2001:2004),
    list(year = 2020), list(firm = letters[1:4]), list(firm = 1:4, age = 30)
  )
  for (extra in extras) {
    expect_equal(both_routes(do.call(data.frame, c(extra, moves))), once)
    expect_equal(both_routes(do.call(data.frame, c(moves, extra))), once)
  }
  cycle <- text_file("ID,From,To", "101,A,B", "102,B,C", "103,C,A")
  expect_message(counts <- read_counts(cycle), "one move.*\"ID\"")
  expect_equal(counts$cells$n, c(1, 1, 1))
  expect_refusal(read_chain(cycle, normalize = TRUE), "ambiguous", "fit_chain")
  expect_refusal(
    markov_chain(utils::read.csv(cycle), normalize = TRUE), "ambiguous"
  )
})

test_that("counts of repeated moves add up", {
  summed <- labelled_rows(c("A", "B"), 7, 6, 2, 0)
  for (name in c("n", "Freq", "count", "weight")) {
    frame <- moves
    frame[[name]] <- c(1, 2, 5, 7)
    expect_equal(both_routes(frame), summed)
  }
  frame <- data.frame(k = c(1, 2, 5, 7), was = moves$From, is = moves$To)
  expect_equal(both_routes(frame, from = "was", to = "is", n = "k"), summed)
  expect_equal(both_routes(frame, from = "was", to = "is"), once)
  expect_refusal(transition_counts(cbind(moves, n = c(-1, 2, 5, 7))), "entries")
})

test_that("a column that may count is asked about, and each answer works", {
  for (frame in list(cbind(loan = 1:4, moves), cbind(moves, loan = 1:4))) {
    expect_refusal(transition_counts(frame), "ambiguous",
      "\"loan\".*`n`.*from = \"From\", to = \"To\""
    )
    expect_equal(both_routes(frame, from = "From", to = "To"), once)
    expect_equal(sum(both_routes(frame, n = "loan")), 10)
  }
  expect_refusal(transition_counts(cbind(id = 1:4, moves, value = 9)),
    "ambiguous"
  )
  trips <- cbind(moves[-1L, ], trips = c(9, 2, 5))
  expect_warning(counts <- transition_counts(trips), "\"trips\" for counts")
  expect_equal(sum(counts$cells$n), 16)
})

test_that("spells headed from and to are not counted as moves", {
  spells <- data.frame(id = 1, from = c(2001, 2004), to = c(2003, 2006))
  for (extra in list(list(state = 1:2), list(job = c("a", "b")))) {
    frame <- cbind(spells, extra)
    expect_refusal(transition_counts(frame), "ambiguous", "spells")
  }
})

test_that("moves with a missing state are skipped, and said to be", {
  frame <- rbind(moves, data.frame(From = c("B", "?"), To = c(NA, "A")))
  expect_equal(both_routes(frame, na = "?"), once)
  expect_message(transition_counts(frame, na = "?"), "Skipped 2 moves")
  expect_refusal(read_counts(text_file(",a", "a,1"), na = "a"), "input", "drop")
})

test_that("moves are data wherever counts are enough", {
  expect_equal(as.matrix(fit_chain(moves)), once / rowSums(once))
  tested <- identity_test(moves, once / rowSums(once), replicates = 99)
  expect_equal(as.matrix(tested$observed), once, ignore_attr = TRUE)
  cohort <- transition_counts(moves, design = "cohort", states = c("B", "A"))
  expect_equal(cohort$design$paths$n, c(1, 3))
})

test_that("columns may be given by position, and only those that fit", {
  file <- text_file("7,,A,B", "8,,B,A", "9,,A,B", "9,,A,A")
  counts <- quiet_counts(file, from = 3, to = 4, header = FALSE)
  expect_equal(as.matrix(counts), once)
  expect_refusal(read_counts(file, from = 3, to = 4), "column", "header")
  expect_refusal(read_counts(file, from = "x", to = "y"), "column", "no column")
  expect_refusal(read_counts(file, from = 3, to = 4, id = 1), "input", "`id`")
  expect_refusal(transition_counts(moves, from = 1, to = 1), "column")
  expect_refusal(transition_counts(1:3, from = 1), "input", "data frame")
})

test_that("ids are not counts under other headers either", {
  square <- text_file("ID,Was,Is", "101,1,2", "102,2,1", "103,1,1")
  expect_refusal(read_counts(square), "ambiguous", "`from`")
  expect_refusal(transition_counts(utils::read.csv(square)), "column", "`from`")
  expect_equal(quiet_counts(square, from = "Was", to = "Is")$cells$n, rep(1, 3))
  last <- text_file("Was,Is,ID", paste(moves$From, moves$To, 1:4, sep = ","))
  expect_equal(as.matrix(quiet_counts(last)), once)
})

test_that("a header that is repeated among the moves is refused", {
  joined <- text_file("from,to", "a,b", "from,to", "b,a")
  expect_error(quiet_counts(joined), class = "ergodic_error_header")
})
