withr::local_options(cli.progress_show_after = Inf)
two_states <- function(par) rbind(c(1 - par[1], par[1]), c(par[2], 1 - par[2]))

test_that("a member of the family is found again", {
  skip_on_cran()
  fit <- nearest_chain(bounded_walk(6, 0.3), \(up) bounded_walk(6, up),
    init = c(up = 0.8), cost = list(1:6, 1:6)
  )
  expect_equal(coef(fit), c(up = 0.3), tolerance = 1e-6)
  expect_lt(fit$distance, 1e-6)
  expect_true(fit$converged)

  set.seed(1)
  truth <- generic_chain(3)
  softmax <- function(par) prop.table(exp(cbind(0, matrix(par, 3))), 1)
  fit <- nearest_chain(truth, softmax, numeric(6))
  expect_equal(unname(as.matrix(fit$chain)), truth, tolerance = 1e-5)
})

test_that("a small model is found behind a chain with split states", {
  set.seed(2)
  of <- rep(1:2, 4)
  large <- split_chain(two_states(c(0.15, 0.4)), of)
  fit <- nearest_chain(large, two_states, c(0.5, 0.5), list(of, 1:2))
  expect_equal(fit$par, c(0.15, 0.4), tolerance = 1e-6)
})

test_that("outside the family, it does as well as a search of a grid", {
  set.seed(3)
  x <- generic_chain(4)
  cost <- list(c(0, 1, 4, 9), c(0.5, 6))
  distance <- function(par) {
    bisimulation_distance(x, two_states(par), cost, 0.8)$distance
  }
  fit <- nearest_chain(x, two_states, c(0.5, 0.5), cost, 0.8)
  expect_equal(fit$distance, distance(fit$par))
  grid <- expand.grid(0:10 / 10, 0:10 / 10)
  expect_lte(fit$distance, min(apply(unname(grid), 1, distance)))
})

test_that("paths, counts and occupancy samples give the frequencies", {
  set.seed(4)
  chain <- markov_chain(two_states(c(0.2, 0.6)))
  path <- simulate(chain, length = 2000)
  seen <- as.matrix(fit_chain(path))[cbind(1:2, 2:1)]
  for (x in list(path, transition_counts(path))) {
    fit <- nearest_chain(x, two_states, c(0.5, 0.5))
    expect_equal(fit$par, seen, tolerance = 1e-6)
  }
  expect_output(print(fit), "sampling error")
  samples <- sample_occupancy(chain, 5000, gamma = 0.7)
  fit <- nearest_chain(samples, two_states, c(0.5, 0.5))
  expect_equal(fit$par, c(0.2, 0.6), tolerance = 0.1)
  expect_identical(glance(fit)$gamma, 0.7)
})

test_that("named parameters can be used by name, and never name states", {
  truth <- markov_chain(two_states(c(0.2, 0.6)), c("dry", "wet"))
  for (pick in list(identity, \(par) c(par[["wets"]], par[["dries"]]))) {
    family <- function(par) markov_chain(two_states(pick(par)), c("dry", "wet"))
    fit <- nearest_chain(truth, family, c(wets = 0.5, dries = 0.5))
    expect_equal(fit$par, c(wets = 0.2, dries = 0.6), tolerance = 1e-6)
  }
})

test_that("bounds hold, and so does the edge of the family", {
  fit <- nearest_chain(coin_chain(0.9), coin_chain, 0.2, lower = 0, upper = 0.5)
  expect_identical(fit$par, 0.5)
  expect_equal(fit$distance, 0.9 * 0.4)
  capped <- function(par) {
    stopifnot(sum(par) <= 1)
    two_states(par)
  }
  truth <- two_states(c(0.9, 0.7))
  fit <- nearest_chain(truth, capped, c(0.1, 0.1))
  along <- stats::optimize(function(p) {
    bisimulation_distance(truth, two_states(c(p, 1 - p)))$distance
  }, 0:1)
  expect_lt(fit$distance, along$objective + 1e-4)
  expect_match(fit$notes, "edge")
})

test_that("it warns of a short search, an idle parameter and unequal starts", {
  x <- two_states(c(0.2, 0.6))
  expect_warning(
    fit <- nearest_chain(x, two_states, c(0.5, 0.5), max_solves = 3),
    class = "ergodic_warning_convergence"
  )
  expect_false(fit$converged)
  expect_identical(nrow(fit$trace), 3L)
  expect_warning(
    nearest_chain(x, \(par) coin_chain(par[[1]]), c(p = 0.5, unused = 1)),
    "unused"
  )
  later <- markov_chain(x, start = 2)
  expect_warning(nearest_chain(later, coin_chain, 0.5), "pulls the fit")
  expect_silent(nearest_chain(later, coin_chain, 0.5, start = 2))
})

test_that("bad families and parameters are refused by name", {
  refused <- function(pattern, ...) {
    expect_error(nearest_chain(diag(2), ...), pattern, class = "ergodic_error")
  }
  refused("must be a function", diag(2), 0.5)
  refused("failed at `init`", function(a, b) a + b, 0.5)
  refused("family\\(init\\)", coin_chain, 2)
  refused("two different chains", \(p) generic_chain(2), 0.5)
  refused("same states", \(p) if (p == 0.5) coin_chain(p) else diag(3), 0.5)
  refused("`init`", coin_chain, NA)
  refused("between", coin_chain, 0.5, upper = 0.2)
  refused("`lower`", coin_chain, 0.5, lower = 1:2)
})

test_that("a fit prints, tabulates and plots", {
  fit <- nearest_chain(two_states(c(0.2, 0.6)), coin_chain, c(heads = 0.5))
  expect_output(print(summary(fit)), "heads.*Pairs that add most")
  expect_identical(
    tidy(fit), data.frame(term = "heads", estimate = fit$par[[1]], init = 0.5)
  )
  expect_equal(glance(fit)$distance, min(fit$trace$distance))
  expect_drawing(fit)
  fit$trace <- NULL
  expect_error(print(fit), class = "ergodic_error_damaged")
})
