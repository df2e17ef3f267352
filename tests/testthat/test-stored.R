chain <- markov_chain(three_states)
paths <- simulate(chain, 3, 1, 20)
counts <- transition_counts(paths)

damage <- list(
  NULL, NA, "a", -1, 1e300, 0L, .Machine$integer.max, list(), numeric(), mean,
  c(NaN, Inf), matrix(2, 1, 1)
)

# Copies of the list `x`, each with one field, at any depth, replaced.
edited_copies <- function(x) {
  unlist(recursive = FALSE, lapply(names(x), function(field) {
    old <- x[[field]]
    values <- c(
      damage, list(utils::head(old, -1)),
      if (is.list(old)) edited_copies(old),
      if (is.numeric(old)) lapply(c(NA, -1L, 99L), replace, x = old, list = 1)
    )
    lapply(values, function(value) {
      fields <- unclass(x)
      fields[field] <- list(value)
      structure(fields, class = class(x))
    })
  }))
}

# The messages of the errors, other than ours, that `use` raises on such copies.
foreign_errors <- function(x, use) {
  unique(unlist(lapply(edited_copies(x), function(copy) {
    tryCatch(
      {
        suppressWarnings(use(copy))
        NULL
      },
      ergodic_error = function(error) NULL,
      error = conditionMessage
    )
  })))
}

test_that("an object edited by hand works or gets one of our errors", {
  skip_on_cran()
  test <- function(x, reference) {
    utils::capture.output(identity_test(x, reference, replicates = 19))
  }
  expect_null(foreign_errors(counts, function(x) test(x, chain)))
  expect_null(foreign_errors(chain, function(x) capture.output(print(x))))
  expect_null(foreign_errors(paths, function(x) test(x, chain)))
  expect_null(foreign_errors(chain, function(x) test(simulate(x, 1, 1, 9), x)))
})

test_that("a sparse matrix with a broken slot is refused", {
  sparse <- markov_chain(Matrix::Matrix(three_states, sparse = TRUE))
  sparse$matrix@i[2] <- 1000000L
  expect_error(simulate(sparse, length = 9), class = "ergodic_error_damaged")
})

test_that("an object from a newer version asks for an update", {
  for (x in list(chain, paths, counts)) {
    x$format <- x$format + 1L
    expect_error(state_names(x), class = "ergodic_error_format")
  }
})

test_that("objects of format 1 are migrated, with unknown stays", {
  old <- readRDS(test_path("fixtures", "0.1.0", "all.rds"))$objects
  expect_identical(old$counts$format, 1L)
  new <- transition_counts(old$counts)
  expect_identical(new$format, format_version)
  expect_identical(new$cells, old$counts$cells)
  expect_identical(
    new$design$paths, cbind(old$counts$design$paths, stays = NA_real_)
  )
  expect_identical((old$counts + old$counts)$design$paths$n, 2)
  expect_identical(
    trajectories(old$trajectories),
    trajectories(list(a = c("dry", NA, "dry", "w\u00e9t")))
  )
  for (x in old[c("counts", "trajectories")]) {
    expect_null(transition_counts(x)$design$irregular)
    x$notes <- paste(
      "The times are taken as irregular, so consecutive visits count as one",
      "step. "
    )
    expect_true(transition_counts(x)$design$irregular)
  }
})
