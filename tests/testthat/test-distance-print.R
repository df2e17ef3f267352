test_that("each kind of result says what is certain and what is not", {
  set.seed(1)
  x <- markov_chain(rbind(c(0.8, 0.2), c(0.4, 0.6)), c("dry", "wet"))
  y <- markov_chain(rbind(c(0.9, 0.1), c(0.6, 0.4)), c("dry", "wet"))
  rounding <- function(lines) sub("[0-9.]+e-[0-9]+", "<tiny>", lines)
  drawn <- function(lines) {
    lines <- sub("between .*", "between <drawn> and <drawn>.", lines)
    gsub("0\\.[0-2][0-9]+|(?<=settled in )[0-9,]+", "<drawn>", rounding(lines),
      perl = TRUE
    )
  }
  withr::local_options(width = 200)
  expect_snapshot(summary(bisimulation_distance(x, y)), transform = rounding)
  expect_snapshot(bisimulation_distance(simulate(x, length = 2000), y),
    transform = drawn
  )
  expect_snapshot(somcot(x, y), transform = drawn)
  expect_snapshot(suppressWarnings(somcot(x, y, steps = "theory", n = 2e4)),
    transform = drawn
  )
})

test_that("printed bounds are rounded outward", {
  expect_identical(bounds_text(c(0.12349, 0.12511)), "0.1234 and 0.1252")
  expect_identical(bounds_text(c(1000.2009, 1000.2521)), "1000.2 and 1000.253")
  expect_identical(bounds_text(c(0, 0)), "0 and 0")
})

test_that("an estimate outside its bounds is explained", {
  withr::local_options(width = 200L)
  set.seed(1)
  fit <- somcot(coin_chain(0.2), coin_chain(0.7))
  fit$bounds[] <- c(0.449, 0.45)
  printed <- function(estimate) {
    fit$distance <- estimate
    paste(capture.output(print(fit)), collapse = " ")
  }
  expect_match(printed(0.4507), "lies 7e-04 outside")
  expect_match(printed(0.4485), "lies 5e-04 outside")
  expect_false(grepl("outside", printed(0.4495)))
})
