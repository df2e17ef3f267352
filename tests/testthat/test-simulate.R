chain <- markov_chain(three_states, c("a", "b", "c"))

test_that("short paths follow their exact distribution", {
  exact <- all_paths(three_states, 2, 4)
  drawn <- matrix(simulate(chain, 20000, 1, 4, start = "b")$codes, 4)
  seen <- table(factor(
    colSums(drawn * 10^(3:0)), drop(exact$paths %*% 10^(3:0))
  ))
  expect_identical(sum(seen), 20000L)
  expect_gt(chisq.test(seen, p = exact$chance)$p.value, 0.001)
})

test_that("a seed fixes the paths for any number of threads", {
  draw <- function(threads) {
    set.seed(3)
    simulate(chain, 300, length = 1000, threads = threads)
  }
  expect_identical(draw(1), draw(2))
  expect_false(identical(draw(1), simulate(chain, 300, length = 1000)))
})

test_that("`seed` leaves R's generator as it was", {
  set.seed(1)
  before <- .Random.seed
  expect_identical(simulate(chain, 2, 9, 5), simulate(chain, 2, 9, 5))
  expect_identical(.Random.seed, before)
})

test_that("starts and lengths may differ from path to path", {
  paths <- as.list(simulate(chain, 2, 1, length = c(2, 5), start = c("c", "b")))
  expect_identical(unname(lengths(paths)), c(2L, 5L))
  expect_identical(as.character(c(paths[[1]][1], paths[[2]][1])), c("c", "b"))
  starts <- simulate(chain, 4000, 1, length = 1, start = c(0.2, 0, 0.8))$codes
  expect_share(mean(starts == 1), 0.2, 4000)
  expect_false(any(starts == 2))
})

test_that("a chain too large to be dense is simulated, counted and tested", {
  d <- 50000
  ring <- markov_chain(Matrix::sparseMatrix(
    rep(seq_len(d), 2), c(seq_len(d), 2:d, 1),
    x = 0.5
  ))
  withr::local_options(ergodic.max_memory = 1e8)
  path <- simulate(ring, length = 20000, seed = 1)
  expect_true(all(diff(path$codes) %in% 0:1))
  set.seed(1)
  result <- identity_test(path, ring, replicates = 19)
  expect_s4_class(result$observed, "dgCMatrix")
  expect_equal(sum(result$observed), 19999)
})

test_that("sizes past the limit and bad arguments are refused", {
  expect_error(simulate(chain, length = 1e12), class = "ergodic_error_limit")
  for (length in list(0, 1.5, NA, "a", 1:2)) {
    expect_error(simulate(chain, length = length), class = "ergodic_error")
  }
  expect_error(simulate(chain), "length", class = "ergodic_error")
  expect_error(simulate(chain, length = 2, strat = 1), class = "ergodic_error")
})

test_that("the attribute `seed` repeats a simulation", {
  chain <- markov_chain(matrix(0.5, 2, 2))
  first <- simulate(chain, length = 50)
  assign(".Random.seed", attr(first, "seed"), globalenv())
  expect_identical(simulate(chain, length = 50), first)
  expect_identical(c(attr(simulate(chain, seed = 3, length = 2), "seed")), 3)
})
