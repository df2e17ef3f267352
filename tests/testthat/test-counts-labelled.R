# What haven::labelled() gives.
with_labels <- function(x, labels = c(E = 1, U = 2, Refused = -9), ...) {
  structure(x, labels = labels, ..., class = c("haven_labelled", typeof(x)))
}

test_that("value labels are the states, in every shape of data", {
  x <- with_labels(c(2, 1, -9, 2, 2))
  expected <- list(c("U", "E", NA, "U", "U"))
  for (na in list("Refused", -9)) {
    expect_identical(path_labels(trajectories(x, na = na)), expected)
    long <- list2DF(list(
      id = with_labels(rep(1, 5L)), time = with_labels(1:5 + 0), state = x
    ))
    expect_identical(unname(path_labels(trajectories(long, na = na))), expected)
  }
  expect_identical(transition_counts(x)$states, c("Refused", "E", "U"))
  wide <- list2DF(list(with_labels(c(2, 2)), with_labels(c(7, 1))))
  expect_identical(trajectories(wide, columns = 1:2)$states, c("E", "U", "7"))
  expect_identical(trajectories(x, na = -9, states = 2:1)$states, c("2", "1"))
})

test_that("declared missing values are missing, and twins are refused", {
  for (x in list(
    with_labels(c(1, 2, -9), na_values = -9),
    with_labels(c(1, 2, -9), na_range = c(-Inf, -1))
  )) {
    expect_identical(path_labels(trajectories(x))[[1L]], c("E", "U", NA))
  }
  twins <- with_labels(c(1, 1, 8, 9), c(E = 1, None = 8, None = 9))
  expect_refusal(trajectories(twins), "states", "share the label")
  expect_identical(trajectories(twins, na = "None")$states, "E")
})
