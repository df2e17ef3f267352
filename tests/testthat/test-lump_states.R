ring <- (diag(12)[c(2:12, 1), ] + diag(12)[c(12, 1:11), ]) / 2
pay <- c(1, rep(0, 11))

# The distance from each state of `chain` to its group in `lumped`.
own_distances <- function(chain, values, lumped) {
  cost <- if (is.numeric(values)) {
    abs(outer(values, unname(lumped$values), "-"))
  } else {
    outer(values, as.character(lumped$values), "!=")
  }
  all <- bisimulation_distance(chain, lumped$chain, cost, lumped$gamma)$by_start
  all[cbind(seq_along(values), as.integer(lumped$groups))]
}

test_that("the Ehrenfest urn is the lumping of the walk on a cube", {
  bits <- as.matrix(expand.grid(rep(list(0:1), 5)))
  cube <- (as.matrix(stats::dist(bits, "manhattan")) == 1) / 5
  lumped <- lump_states(cube, rowSums(bits) == 0)
  expect_equal(as.integer(lumped$groups), rowSums(bits) + 1)
  urn <- matrix(0, 6, 6)
  urn[cbind(1:5, 2:6)] <- urn[cbind(6:2, 5:1)] <- 5:1 / 5
  expect_equal(unname(as.matrix(lumped$chain)), urn)
  expect_identical(lumped$error, 0)
  expect_true(lumped$exact)
})

test_that("split states are merged again, dense or sparse, and no others", {
  set.seed(1)
  for (trial in 1:10) {
    p <- generic_chain(5)
    of <- c(1:5, sample(5, 20, replace = TRUE))
    chain <- split_chain(p, of)
    lumped <- lump_states(chain, of == 1)
    expect_identical(as.integer(lumped$groups), of)
    expect_equal(unname(as.matrix(lumped$chain)), p)
  }
  sparse <- lump_states(Matrix::Matrix(chain, sparse = TRUE), of == 1)
  expect_identical(sparse$groups, lumped$groups)
  expect_s4_class(sparse$chain$matrix, "dgCMatrix")
  chain[25, 1:2] <- chain[25, 1:2] + c(1e-9, -1e-9)
  expect_gt(nlevels(lump_states(chain, of == 1)$groups), 5)
})

test_that("a large grid keeps just its symmetry", {
  lumped <- lump_states(gridworld(120), seq_len(120^2) == 1)
  groups <- matrix(as.integer(lumped$groups), 120)
  expect_identical(groups, t(groups))
  expect_equal(max(groups), 120 * 121 / 2)
})

test_that("the error is the worst distance, and bounds discounted values", {
  set.seed(2)
  for (trial in 1:24) {
    n <- sample(4:9, 1)
    chain <- if (trial %% 2 == 0) tied_chain(n) else generic_chain(n)
    values <- sample(c(-3, 0, 1, 10), n, replace = TRUE)
    gamma <- sample(c(0.3, 0.9, 0.99), 1)
    asked <- list(
      k = sample(n, 1), tolerance = stats::runif(1, 0, 4),
      groups = sample(3, n, replace = TRUE)
    )[trial %% 3 + 1]
    lumped <- do.call(lump_states, c(list(chain, values, gamma = gamma), asked))
    own <- own_distances(chain, values, lumped)
    expect_lt(max(abs(lumped$errors - own)), 1e-8)
    small <- discounted_values(lumped$chain, lumped$values, gamma)
    gaps <- discounted_values(chain, values, gamma) - small[lumped$groups]
    expect_true(all(abs(gaps) <= lumped$errors + 1e-11))
    expect_lte(lumped$error, asked$tolerance %||% Inf)
    if (!is.null(asked$k)) expect_identical(nlevels(lumped$groups), asked$k)
  }
})

test_that("blurred blocks are found, by their number or by a tolerance", {
  set.seed(3)
  of <- rep(1:4, 6)
  chain <- 0.99 * split_chain(bounded_walk(4, 0.6), of) +
    0.01 * generic_chain(24)
  values <- c(0, 0.5, 0.5, 1)[of]
  expect_identical(as.integer(lump_states(chain, values, k = 4)$groups), of)
  lumped <- lump_states(chain, values, tolerance = 0.02)
  expect_identical(as.integer(lumped$groups), of)
  expect_false(lumped$exact)
  expect_length(lump_states(chain, values, tolerance = 1)$values, 1)
})

test_that("more groups than are needed lose nothing, and say so", {
  lumped <- lump_states(ring, pay, k = 9)
  expect_identical(nlevels(lumped$groups), 9L)
  expect_lt(max(own_distances(ring, pay, lumped), lumped$error), 1e-9)
  expect_match(lumped$notes, "only 7 groups")
})

test_that("groups and values are matched by name, and the start follows", {
  moves <- rbind(c(2, 1, 1), c(2, 0, 2), c(0, 1, 3)) / 4
  chain <- markov_chain(moves, c("dry", "showers", "storm"), start = "storm")
  lumped <- lump_states(chain, c(storm = 20, dry = 0, showers = 4),
    groups = list(wet = c("storm", "showers"), dry = "dry")
  )
  expect_identical(lumped$values, c(wet = 12, dry = 0))
  expect_equal(unname(as.matrix(lumped$chain)), rbind(c(3, 1), c(2, 2)) / 4)
  expect_identical(lumped$chain$start, "wet")
  labels <- c("dry", "wet", "wet")
  by_label <- lump_states(chain, groups = labels)
  expect_equal(by_label$error, max(own_distances(chain, labels, by_label)))
  expect_true(lump_states(ring, groups = rep(1:2, 6))$exact)
  spread <- markov_chain(chain, start = c(0.5, 0.2, 0.3))
  expect_equal(
    lump_states(spread, groups = labels)$chain$start, c(dry = 0.5, wet = 0.5)
  )
})

test_that("values that differ are kept apart, with a note if barely", {
  expect_identical(nlevels(lump_states(diag(2), c(0.3, 0.1 * 3))$groups), 1L)
  lumped <- lump_states(diag(3), c(0, 1e-17, 1))
  expect_identical(nlevels(lumped$groups), 3L)
  expect_match(lumped$notes, "round them")
  expect_identical(lump_states(diag(1), "a")$error, 0)
})

test_that("groups too large for a solve get a looser bound, and a warning", {
  chain <- gridworld(24)
  values <- sqrt(1:576)
  groups <- (0:575) %/% 24
  tight <- lump_states(chain, values, groups)
  rlang::local_options(ergodic.max_memory = 1e6)
  expect_warning(loose <- lump_states(chain, values, groups), "too large")
  expect_gt(loose$error, tight$error)
  expect_error(lump_states(chain, values, k = 5), class = "ergodic_error_limit")
})

test_that("bad requests are refused by name", {
  refused <- function(pattern, ...) {
    expect_error(lump_states(ring, ...), pattern, class = "ergodic_error")
  }
  refused("`values` is needed", k = 3)
  refused("each of the 12 states", 1:3)
  refused("`values` is missing", replace(pay, 2, NA))
  refused("finite", replace(pay, 2, Inf))
  refused("Only one of", pay, k = 2, tolerance = 0.1)
  refused("`k`", pay, k = 13)
  refused("`tolerance`", pay, tolerance = -1)
  refused("`gamma`", pay, gamma = 1)
  refused("In none", groups = list(1:5, 6:11))
  refused("Repeated", groups = list(1:6, 6:12))
  refused("values", stats::setNames(pay, c(1:11, 11)))
  refused("values", stats::setNames(pay, 2:13))
})

test_that("a lumping prints, tabulates and plots", {
  lumped <- lump_states(ring, pay, k = 4)
  expect_snapshot(lump_states(ring, pay))
  expect_output(print(summary(lumped)), "certified to be at most")
  expect_identical(as.data.frame(lumped)$group, as.character(lumped$groups))
  expect_identical(tidy(lumped)$size, tabulate(lumped$groups))
  expect_identical(max(tidy(lumped)$error), glance(lumped)$error)
  expect_drawing(lumped)
  expect_drawing(lumped, cbind(cospi(0:11 / 6), sinpi(0:11 / 6)))
  expect_drawing(lumped, expand.grid(1:3, 1:4), "groups")
  expect_error(plot(lumped, diag(2)), "positions", class = "ergodic_error")
  lumped$values <- NULL
  expect_error(print(lumped), class = "ergodic_error_damaged")
})
