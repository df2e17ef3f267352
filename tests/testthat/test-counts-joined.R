journeys <- c("mail > web > mail", "web > shop", "mail > shop")
visits <- list(c("mail", "web", "mail"), c("web", "shop"), c("mail", "shop"))

test_that("joined paths are split, whatever joins them", {
  for (sep in c(">", " > ", "->", "\u2192", "|", " ", ".", "-")) {
    text <- gsub(">", sep, journeys, fixed = TRUE)
    expect_identical(path_labels(trajectories(text, sep = sep)), visits)
    file <- text_file(text, ext = "seq")
    expect_identical(path_labels(read_trajectories(file, sep = sep)), visits)
    expect_as_whole(file, sep = sep, sizes = 9)
  }
  expect_identical(
    path_labels(trajectories(c(x = " a b >> c", y = NA), sep = ">")),
    list(x = c("a b", NA, "c"), y = character())
  )
  frame <- data.frame(user = c(7, 7, 8), path = factor(journeys))
  paths <- trajectories(frame, id = "user", state = "path", sep = ">")
  expect_identical(path_labels(paths), stats::setNames(visits, frame$user))
  expect_refusal(
    trajectories(frame, time = 1, state = "path", sep = ">"), "input", "time"
  )
})

test_that("a separator does not become a state", {
  skip_on_cran()
  for (sep in c(">", "->", "-", "/", "\u2192")) {
    file <- text_file(gsub(">", sep, journeys, fixed = TRUE), ext = "seq")
    expect_refusal(read_trajectories(file), "separator", "sep = ")
    expect_refusal(count_file(file), "separator", "sep = ")
  }
  expect_refusal(trajectories(journeys), "separator", "sep = \">\"")
  expect_refusal(fit_chain(journeys), "separator")
  expect_refusal(read_trajectories(text_file("state", journeys)), "separator")
  expect_refusal(count_file(text_file("state", journeys)), "separator")
  for (sep in list(NULL, ">")) {
    expect_refusal(
      read_trajectories(text_file(journeys), sep = sep), "ambiguous", "paths"
    )
  }
  table <- text_file(paste0("u", 1:3, ",", journeys), ext = "seq")
  expect_refusal(read_trajectories(table, sep = ">"), "ambiguous", "\"long\"")
  paths <- read_trajectories(table,
    sep = ">", layout = "long", header = FALSE, id = 1, state = 2
  )
  expect_identical(unname(path_labels(paths)), visits)
  for (x in list(strsplit(journeys, " "), c("a-b-b", "b-a", "a-a-b-a"))) {
    expect_error(trajectories(x), class = "ergodic_error_separator")
  }
})

test_that("labels with marks in them are still states", {
  labels <- list(
    c("Home > Shoes", "Home > Shoes > Red", "Home"), c("a>b", "b>a", "a>a"),
    c("a-a-b", "a-b-a", "b-a-a"), c("<", "=", ">"), c("0", "1-5", "6+"),
    c("add-to-cart", "view-cart", "cart"), c("very high risk", "high risk")
  )
  for (x in labels) expect_silent(transition_counts(x))
  expect_silent(trajectories(journeys, states = journeys))
  signs <- text_file("+ - + -", "+ - +", ext = "seq")
  expect_length(quiet_paths(signs)$states, 2L)
})

test_that("a name does not become a state", {
  lines <- c("u1,home,list,cart", "u2,home,exit", "u3,list,list,exit")
  file <- text_file(lines, ext = "seq")
  counts <- read_counts(file, id = 1)
  expect_length(counts$states, 4L)
  expect_identical(sum(counts$cells$n), 5)
  expect_identical(read_trajectories(file, id = 1)$ids, c("u1", "u2", "u3"))
  expect_as_whole(file, id = 1)
  expect_error(read_counts(file), "id = 1", class = "ergodic_error_names")
  expect_error(
    count_file(file, chunk_size = 1), class = "ergodic_error_names"
  )
  expect_error(
    trajectories(strsplit(c(lines, sub("u", "v", lines)), ",")),
    class = "ergodic_error_names"
  )
  expect_length(read_counts(file, id = FALSE)$states, 7L)
  rows <- cbind(c("u1", "u2", "u3"), c("a", "b", "a"), "b")
  expect_error(fit_chain(rows), "id = 1", class = "ergodic_error_names")
  expect_identical(trajectories(rows, id = 1)$states, c("a", "b"))

  long <- paste(c("u1", rep(c("a", "b"), 5e4)), collapse = ",")
  expect_as_whole(text_file(long, "u2,b,b", ext = "seq"), id = 1, sizes = 7e4)
})
