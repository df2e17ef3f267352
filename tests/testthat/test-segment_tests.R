reference <- markov_chain(rbind(c(0.9, 0.1), c(0.3, 0.7)))
drifted <- markov_chain(rbind(c(0.7, 0.3), c(0.3, 0.7)))
panel_of <- function(chain) simulate(chain, nsim = 50L, length = 10L)

test_that("each row is the segment's own test, adjusted by Holm", {
  withr::local_seed(1L)
  x <- list(b = panel_of(reference), none = "1", a = panel_of(drifted))
  table <- withr::with_seed(2L, segment_tests(x, reference, replicates = 199))
  alone <- withr::with_seed(
    2L, lapply(x[-2L], identity_test, reference, replicates = 199)
  )
  p <- c(alone$b$p.value, NA, alone$a$p.value)
  expect_identical(table$segment, names(x))
  expect_identical(table$n, c(450, 0, 450))
  expect_identical(table$p.value, p)
  expect_equal(table$p_adjusted, p * c(1, NA, 2))
  expect_identical(table$rejected, c(FALSE, NA, TRUE))
  expect_identical(table$worst_state[3L], "1")
  expect_identical(attr(table, "cautions")$segment, "none")
})

test_that("one wrong segment among many can be found", {
  skip_on_cran()
  withr::local_seed(1L)
  x <- c(replicate(109L, c(1, 1, 2), FALSE), list(panel_of(drifted)))
  names(x) <- seq_along(x)
  table <- segment_tests(x, reference, method = "g")
  expect_identical(which(table$rejected), 110L)
  expect_identical(table$replicates[109:110], c(1999, 11000))
  expect_warning(segment_tests(x[1:9], reference, replicates = 99),
    class = "ergodic_warning_replicates"
  )
})

test_that("the chance of any false rejection is within the level", {
  skip_on_cran()
  withr::local_seed(1L)
  erred <- replicate(60L, {
    x <- stats::setNames(replicate(4L, panel_of(reference), FALSE), 1:4)
    any(segment_tests(x, reference, alpha = 0.2, replicates = 99)$rejected)
  })
  # Without adjustment the chance would be 0.59.
  expect_lte(sum(erred), stats::qbinom(0.999, 60L, 0.2))
})

test_that("bad segments are named, and bad arguments refused", {
  skip_on_cran()
  x <- list(a = c(1, 1, 2), b = c(1, 2, 2))
  refuse <- function(..., says = NULL) {
    expect_error(segment_tests(...), says, class = "ergodic_error")
  }
  edited <- transition_counts(x$a)
  edited$cells$n[1L] <- 5
  frame <- data.frame(z = 1, y = 2)
  for (bad in list(c(1, 3), edited, mean, reference, frame)) {
    refuse(c(x, list("{odd}" = bad)), reference, says = "segment \"\\{odd\\}\"")
  }
  odd <- list(NULL, list(), 1:3, unname(x), c(x, x), edited, list(a = NULL))
  for (bad in odd) refuse(bad, reference)
  refuse()
  refuse(x)
  refuse(x, reference, "g")
  refuse(x, reference, alpha = 0.1, alpha = 0.2)
  for (name in c("adjust", "alpha", "replicates", "threads", "method", "z")) {
    for (value in list(NULL, NA, "x", 1e300, list(1), 1:2)) {
      do.call(refuse, c(list(x, reference), stats::setNames(list(value), name)))
    }
  }
})
