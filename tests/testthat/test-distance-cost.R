dry_wet <- markov_chain(rbind(c(0.8, 0.2), c(0.4, 0.6)), c("dry", "wet"))
wet_dry <- markov_chain(rbind(c(0.5, 0.5), c(0.3, 0.7)), c("wet", "dry"))
at_cost <- function(cost) bisimulation_distance(dry_wet, wet_dry, cost)$distance

test_that("every form of a cost gives the same distance", {
  values <- c(dry = 0, snow = 5, wet = 1)
  table <- abs(outer(values, values, "-"))
  forms <- list(
    table, as.data.frame(table), Matrix::Matrix(table), dist(values),
    list(values, values), list(0:1, 1:0), diag(2), `!=`
  )
  for (cost in forms) expect_equal(at_cost(cost), at_cost(NULL))
})

test_that("any finite scale and shift works", {
  unit <- at_cost(diag(2))
  for (scale in c(1e-300, 1e-9, 1e12, 1e308)) {
    expect_equal(at_cost(scale * diag(2)) / scale, unit)
  }
  expect_equal(at_cost(diag(2) - 7), unit - 7)
  expect_equal(at_cost(1.5e308 * (2 * diag(2) - 1)) / 1.5e308, 2 * unit - 1)
  expect_equal(at_cost(matrix(-2, 2, 2)), -2)
})

test_that("a bad cost is refused with its cause", {
  refused <- function(cost, text) {
    expect_error(at_cost(cost), text, class = "ergodic_error_cost")
  }
  refused(matrix(0, 3, 2), "must have 2 rows")
  refused(rbind(c(0, NA), 0:1), '"dry" against "dry" is NA')
  refused(list(c(0, Inf), 0:1), "finite")
  refused(list(c(dry = 0, damp = 1), 0:1), '"wet"')
  refused(function(a, b) 1, "must give 4 numbers")
  refused(function(a, b) stop("{oops}"), "\\{oops\\}")
  for (cost in list("abs", 1:2, list(), list(1:2), matrix("a", 2, 2))) {
    refused(cost, "must be a numeric matrix")
  }
})

test_that("the default cost warns when no label is shared", {
  expect_warning(
    bisimulation_distance(dry_wet, diag(2)),
    class = "ergodic_warning_cost"
  )
})
