test_that("every panel draws, and leaves the device as it was", {
  set.seed(1)
  results <- list(
    bisimulation_distance(bounded_walk(3, 0.5), bounded_walk(120, 0.7)),
    bisimulation_distance(diag(1), diag(1), matrix(-1)),
    somcot(diag(2), coin_chain(0.5)), somcot(diag(1), diag(1))
  )
  for (result in results) {
    expect_silent(expect_drawing(result))
    expect_drawing(result, "encoder")
  }
  expect_error(plot(results[[1]], "convergence"), class = "ergodic_error")
})

test_that("a large coupling leaves out the states that would be blank", {
  result <- bisimulation_distance(
    bounded_walk(100, 0.5), bounded_walk(100, 0.6), list(1:100, 1:100)
  )
  seen <- result$coupling > max(result$coupling) / 1e4
  cells <- sum(rowSums(seen) > 0) * sum(colSums(seen) > 0)
  expect_lt(cells, 30^2)
  # The colour key counts as two marks.
  expect_equal(marks_by_panel(plot(result, "coupling")), cells + 2)
})
