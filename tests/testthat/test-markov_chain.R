weather <- rbind(dry = c(dry = 0.8, wet = 0.2), wet = c(0.4, 0.6))

test_that("every form of one matrix gives the same chain", {
  edges <- data.frame(
    from = c("dry", "dry", "wet", "wet"), to = c("dry", "wet", "dry", "wet"),
    p = c(0.8, 0.2, 0.4, 0.6)
  )
  forms <- list(
    weather, weather[, 2:1], Matrix::Matrix(weather, sparse = TRUE), edges,
    as.data.frame(weather), data.frame(state = rownames(weather), weather),
    markov_chain(unname(weather), c("dry", "wet"))
  )
  for (form in forms) expect_equal(as.matrix(markov_chain(form)), weather)
  expect_identical(state_names(markov_chain(unname(weather))), c("1", "2"))
})

test_that("a sparse chain stays sparse, and converts on request", {
  chain <- markov_chain(Matrix::Matrix(weather, sparse = TRUE))
  expect_s4_class(chain$matrix, "dgCMatrix")
  expect_equal(as.matrix(as.matrix(chain, sparse = TRUE)), weather)
  expect_equal(as.data.frame(chain)$probability, c(0.8, 0.2, 0.4, 0.6))
})

test_that("rounded rows are rescaled aloud, and wrong rows are refused", {
  rounded <- rbind(c(0.333, 0.333, 0.333), c(0.1, 0.8, 0.1), c(0, 0.25, 0.75))
  expect_message(chain <- markov_chain(rounded), class = "ergodic_message")
  expect_length(chain$notes, 1)
  expect_equal(as.vector(stationary_distribution(chain)), c(3, 20, 12) / 35)
  for (total in c(0.85, 1.5)) {
    expect_error(
      markov_chain(rbind(c(0.5, total - 0.5), c(0.5, 0.5))), format(total),
      class = "ergodic_error"
    )
  }
})

test_that("columns that sum to 1 need `by`", {
  columns <- cbind(c(0.9, 0.1), c(0.4, 0.6))
  expect_error(markov_chain(columns), "by = \"column\"", fixed = TRUE)
  chain <- markov_chain(columns, by = "column")
  expect_equal(as.vector(stationary_distribution(chain)), c(0.8, 0.2))
})

test_that("bad matrices get an error that names the value and the remedy", {
  expect_snapshot(error = TRUE, {
    markov_chain(rbind(c(NaN, 1), c(0.5, 0.5)))
    markov_chain(rbind(c(-0.5, 1.5), c(0.5, 0.5)))
    markov_chain(matrix(1 / 3, 2, 3))
    markov_chain(weather, start = "wett")
    markov_chain(diag(2), states = c("a", "a"))
    markov_chain(rbind(c(8, 2), c(4, 6)))
  })
  for (x in list(NULL, "a", list(), matrix(0, 0, 0), matrix("a"), mean)) {
    expect_error(markov_chain(x), class = "ergodic_error")
  }
})

test_that("a bad entry is found wherever it lies", {
  skip_on_cran()
  for (at in 1:9) {
    for (value in c(-1e-9, NA, Inf)) {
      expect_error(
        markov_chain(replace(diag(3), at, value)),
        class = "ergodic_error_entries"
      )
    }
  }
})

test_that("a chain prints its matrix, or a corner of it", {
  expect_snapshot(markov_chain(weather, start = "wet"))
  expect_output(print(markov_chain(lazy_ring(50))), "first 8 states")
})

test_that("an entry that rounding took below zero is zero", {
  rows <- rbind(c(1 - 0.9 - 0.1, 0.9, 0.1), c(0, 1, 0), c(0, 0, 1))
  expect_lt(rows[1L], 0)
  expect_identical(markov_chain(rows, start = rows[1L, ])$start[[1L]], 0)
  for (x in list(rows, 100 * rows, Matrix::Matrix(rows, sparse = TRUE))) {
    chain <- suppressMessages(markov_chain(x))
    expect_identical(as.matrix(chain)[1L], 0)
    expect_identical(nrow(as.data.frame(chain)), 4L)
  }
})

test_that("a chain made from data remembers that it is an estimate", {
  fit <- fit_chain(alofi_rain$rain)
  copies <- list(
    markov_chain(fit), markov_chain(markov_chain(fit), start = "0"),
    time_reversal(fit), markov_chain(fit$counts, normalize = TRUE)
  )
  for (chain in copies) expect_true(chain$estimated)
  expect_output(print(copies[[1L]]), "An estimated Markov chain")
  expect_null(markov_chain(as.matrix(fit))$estimated)
})

test_that("no method of a chain or a fit swallows an argument", {
  fit <- fit_chain(alofi_rain$rain)
  for (method in list(print, as.matrix, as.data.frame, vcov, nobs, confint)) {
    expect_refusal(method(fit, newdata = c("0", "0")), "input", "newdata")
  }
  chain <- markov_chain(rbind(c(1, 2) / 3, 1:0))
  expect_refusal(print(chain, n = 1), "input")
  expect_output(print(chain, digits = 2), "0.33 0.67")
  expect_s3_class(data.frame(chain, stringsAsFactors = TRUE)$to, "factor")
})
