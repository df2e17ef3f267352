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
