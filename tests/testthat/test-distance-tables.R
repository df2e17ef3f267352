test_that("tables hold each pair in its place, and one row of results", {
  set.seed(1)
  walks <- list(bounded_walk(3, 0.5), bounded_walk(4, 0.7))
  for (solver in list(bisimulation_distance, somcot)) {
    result <- solver(walks[[1]], walks[[2]], list(1:3, 1:4))
    pairs <- as.data.frame(result)
    expect_equal(pairs$cost, abs(as.numeric(pairs$x) - as.numeric(pairs$y)))
    expect_equal(pairs$encoder, result$encoder[cbind(pairs$y, pairs$x)])
    expect_equal(c(rowsum(pairs$decoder, pairs$x)), rep(1, 3))
    expect_equal(sum(summary(result)$pairs$contribution), result$distance)
    expect_equal(tidy(result)$estimate, result$distance)
    expect_equal(glance(result)$n_states_y, 4)
  }
})

test_that("no method of the analytics or the distances swallows an argument", {
  skip_on_cran()
  set.seed(1)
  chain <- markov_chain(three_states)
  family <- rare_state_family(4, 0.1, 0.25)
  results <- list(
    bisimulation_distance(chain, chain), somcot(chain, chain, n = 1e5),
    sample_occupancy(chain, 10), sample_size(chain, 0.2), family,
    minimax_test(simulate(chain, length = 3000), chain, 0.2)
  )
  results <- c(results, lapply(results[-5], summary), list(
    summary(chain), summary(family, runs = 0)
  ))
  withr::local_pdf(NULL)
  generics <- c("print", "summary", "plot", "as.data.frame", "tidy", "glance")
  for (x in results) {
    for (generic in generics) {
      own <- paste(generic, class(x), sep = ".") %in% ls(asNamespace("ergodic"))
      if (any(own)) expect_error(do.call(generic, list(x, tpyo = 1)), "tpyo")
    }
    expect_output(print(list(x), digits = 3))
  }
  expect_s3_class(data.frame(results[[1]], stringsAsFactors = TRUE)$x, "factor")
})
