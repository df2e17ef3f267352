expect_gap <- function(case, tolerance = 1e-8) {
  expect_relative(expect_silent(spectral_gap(case$matrix)), case$gap, tolerance)
}
withr::local_options(cli.progress_show_after = Inf)

test_that("circulants have their gaps, in any order of the states", {
  set.seed(1)
  slow <- circulant_case(3001, c(1, 50), c(0.9, 0.1))
  expect_relative(slow$gap, 1.97e-7, 2e-3)
  expect_gap(slow)
  expect_gap(circulant_case(2003, c(1, 45), c(0.5, 0.5)))
  expect_gap(circulant_case(2100, 0:1, c(0.5, 0.5)))
  expect_gap(circulant_case(701, c(3, 40), c(1e-9, 1 - 1e-9)))
  for (run in 1:6) {
    k <- 2 + run %% 3
    n <- sample(c(2003, 2503, 4001), 1)
    expect_gap(renumbered(
      circulant_case(n, sample(n, k), proportions(runif(k)))
    ))
  }
})

test_that("a winning streak has gap 1, lazy or reversed, large or small", {
  for (n in c(50, 3000)) {
    expect_gap(streak_case(n, 0.99))
    expect_gap(made_lazy(streak_case(n, 0.5), 0.5))
    expect_gap(reversed(streak_case(n, 0.9)))
  }
})

test_that("a chain of pairs has the gap of the chain itself", {
  set.seed(2)
  expect_gap(pairs_of(dense_case(matrix(0.02, 50, 50))))
  expect_gap(pairs_of(pairs_of(dense_case(scattered_matrix(14, 1)))))
  expect_gap(pairs_of(circulant_case(1201, c(1, 35), c(0.3, 0.7))))
  expect_gap(pairs_of(circulant_case(3, 0:1, c(1, 1e-20))))
})

test_that("renewal chains have their gaps", {
  skip_on_cran()
  expect_gap(two_lives_case(2003, 900, 0.3), 1e-5)
  expect_gap(scrapped_case(2001, 0.2))
  for (n in c(40, 150)) expect_gap(scrapped_case(n, 0.5))
})

test_that("a value that is no eigenvalue does not pass for the outermost", {
  for (n in c(24, 48, 100)) {
    for (hazard in c(0.1, 0.3, 0.5, 0.8)) {
      case <- with_restarts(scrapped_case(n, hazard), 0.2)
      gap <- outermost_gap(markov_chain(case$matrix), new_solver("Test"))
      expect_true(is.null(gap) || abs(gap / case$gap - 1) < 1e-7)
    }
  }
})

test_that("an eigenvalue far from 1 is not missed", {
  skip_on_cran()
  ring <- circulant_case(2003, c(1, 45), c(0.9, 0.1))
  expect_gap(with_restarts(ring, 1e-5), 1e-6)
})

test_that("a search that is cut short is refused, and its bounds are true", {
  skip_on_cran()
  for (case in list(
    two_lives_case(2003, 900, 0.3), scrapped_case(2001, 0.01),
    product_of(
      made_lazy(streak_case(1100, 0.99), 0.5),
      dense_case(rbind(c(0.7, 0.3), c(0.4, 0.6)))
    )
  )) {
    withr::local_options(ergodic.max_work = 1e8)
    # The limits are printed to three digits.
    limits <- gap_bracket(case$matrix) * c(0.995, 1.005)
    expect_identical(findInterval(case$gap, limits), 1L)
  }
})

test_that("the pseudo-spectral gap and the summary build on the right gap", {
  skip_on_cran()
  ring <- circulant_case(2003, c(1, 45), c(0.5, 0.5))
  pseudo <- ring$gap * (2 - ring$gap)
  expect_relative(pseudo_spectral_gap(ring$matrix), pseudo, 1e-8)
  withr::local_options(ergodic.max_work = 1e8)
  figures <- summary(markov_chain(ring$matrix))
  expect_relative(figures$spectral_gap, ring$gap, 1e-8)
  expect_relative(figures$bounds$lower, 1 / (2 * pseudo), 1e-8)

  renewal <- markov_chain(scrapped_case(2001, 0.01)$matrix)
  figures <- summary(renewal)
  expect_output(print(figures), "Absolute gap +not available")
  expect_match(figures$cautions, "did not settle", all = FALSE)
})
