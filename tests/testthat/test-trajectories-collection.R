rows <- data.frame(
  id = rep(c("ann", "bo", "cy"), c(3L, 2L, 2L)),
  time = c(2001:2003, 2010:2011, 2005:2006), state = c(1, 2, 2, 3, 1, 2, 1)
)

test_that("a subset is what the rows of its units give, with their times", {
  dated <- transform(rows, time = .Date(time^2))
  for (frame in list(rows, dated)) {
    paths <- quietly(trajectories(frame))
    expected <- quietly(trajectories(frame[-(1:3), ], states = 1:3))
    for (i in list(2:3, -1, c(FALSE, TRUE, TRUE), c("bo", "cy"))) {
      expect_identical(paths[i], expected)
    }
    expect_identical(utils::tail(paths, 2L), expected)
    expect_identical(c(utils::head(paths, 1L), NULL, expected), paths)
    expect_identical(rev(rev(paths)), paths)
    expect_identical(do.call(c, split(paths, c(1, 1, 2))), paths)
    expect_equal(as.data.frame(paths)$time, frame$time)
  }
})

test_that("base R's functions see the paths", {
  paths <- trajectories(rows)
  expect_length(paths, 3L)
  expect_identical(lengths(paths), c(ann = 3, bo = 2, cy = 2))
  expect_identical(vapply(paths, length, 0), lengths(paths))
  expect_identical(paths[[2L]], factor(c(3, 1), 1:3))
  expect_identical(paths[["lengths"]], c(3, 2, 2))
  expect_named(paths[c("states", "first")], c("states", "first"))
  expect_output(str(list(paths)), "time_unit")
  expect_true(all.equal(paths, paths))
  other <- paths
  other$notes <- "A field past the third."
  expect_false(isTRUE(all.equal(paths, other)))
  expect_output(print(paths[0L]), "0 paths")
  for (i in list(4, NA, "dee", c(-1, 1), c(TRUE, FALSE), 1.5, list(1))) {
    expect_refusal(paths[i], "index")
  }
})

test_that("joining matches states by label, and refuses unlike times", {
  one <- trajectories(list(x = c("b", "c")))
  joined <- c(one, trajectories(c("a", "b")))
  expect_identical(unname(path_labels(joined)), list(c("b", "c"), c("a", "b")))
  expect_identical(as.data.frame(joined)$id, c(1L, 1L, 2L, 2L))
  visits <- function(step) {
    quietly(trajectories(data.frame(time = step * 1:3, state = "a")))
  }
  expect_true(transition_counts(c(visits(0.5), visits(0.25)))$design$irregular)
  expect_refusal(c(one, visits(0.5)), "time")
  expect_refusal(c(one, 1:2), "input")
})
