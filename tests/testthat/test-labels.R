test_that("a suggested label resembles the one given", {
  grades <- c("AAA", "AA", "A", "BBB", "CCC/C")
  expect_identical(nearest_label("A+", grades), "A")
  expect_identical(nearest_label("AA+", grades), "AA")
  expect_identical(nearest_label("C", grades), "CCC/C")
  expect_identical(nearest_label("NR", grades), NA_character_)
})

test_that("labelled data against an unnamed matrix are told to name it", {
  error <- expect_error(
    identity_test(c("A", "C", "A"), matrix(0.5, 2, 2)), "without names",
    class = "ergodic_error_states"
  )
  expect_no_match(conditionMessage(error), "nearest")
})

test_that("labels do not follow the options for display", {
  settings <- list(list(OutDec = ","), list(scipen = -9), list(scipen = 99))
  for (shown in settings) {
    withr::with_options(shown, {
      states <- state_names(trajectories(c(0.5, 1e-7, 2, 1e5, 0.5)))
    })
    expect_identical(states, c("1e-07", "0.5", "2", "100000"))
  }
})

test_that("an accent survives the C locale", {
  withr::local_locale(c(LC_CTYPE = "C"))
  typed <- rawToChar(as.raw(c(0xc3, 0xa9)))
  chain <- markov_chain(diag(2), c(typed, "a"))
  expect_identical(chain$states, c("\u00e9", "a"))
  expect_identical(trajectories(c(typed, "a"))$states, c("a", "\u00e9"))
  file <- tempfile(fileext = ".csv")
  write_chain(chain, file)
  expect_identical(read_chain(file, start = typed)$start, "\u00e9")
})
