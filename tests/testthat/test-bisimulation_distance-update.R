test_that("updates give what one call on all the data does", {
  set.seed(1)
  path <- sample(c("a", "b", "c"), 900, replace = TRUE)
  walk <- markov_chain(bounded_walk(3, 0.4), c("a", "b", "c"))
  lots <- lapply(1:2, \(lot) sample_occupancy(walk, 2000))
  fit <- bisimulation_distance(path[1:300], lots[[1]],
    conf.level = 0.8, replicates = 19, gradient = TRUE
  )
  fit <- update(fit, path[301:500])
  set.seed(2)
  fit <- update(fit, path[501:900], lots[[2]])
  set.seed(2)
  whole <- bisimulation_distance(path, c(lots[[1]], lots[[2]]),
    conf.level = 0.8, replicates = 19, gradient = TRUE
  )
  fields <- setdiff(names(whole), "stream")
  expect_equal(fit[fields], whole[fields])
  expect_null(update(fit, replicates = 0)$conf.int)
})

test_that("a stream keeps only counts, and draws from a chain", {
  set.seed(3)
  coin <- coin_chain(0.2)
  fit <- bisimulation_distance(sample_occupancy(coin, 1000), coin_chain(0.7),
    replicates = 0
  )
  fit <- update(fit, coin, n = 1000)
  later <- update(fit, coin, n = 1e12)
  expect_identical(object.size(later$stream), object.size(fit$stream))
  expect_equal(later$distance, 0.45, tolerance = 1e-5)
})

test_that("a stream of somcot() can go on exactly", {
  set.seed(4)
  coins <- lapply(c(0.2, 0.7), coin_chain)
  fit <- somcot(coins[[1]], coins[[2]], list(c(0, 5), c(0, 5)), 0.8)
  exact <- bisimulation_distance(fit, replicates = 0)
  expect_equal(exact$distance, fit$plug_in)
  later <- update(exact, coins[[1]], coins[[2]], n = 1e12)
  expect_equal(later$distance, 5 * 0.8 * 0.5, tolerance = 1e-5)
  expect_error(bisimulation_distance(fit, gamma = 0.5), "its own",
    class = "ergodic_error_conflict"
  )
})

test_that("an update that does not fit is refused", {
  coin <- coin_chain(0.5)
  refused <- function(code, text) {
    expect_error(code, text, class = "ergodic_error")
  }
  fit <- bisimulation_distance(rep(c(1, 1, 2), 20), coin, replicates = 0)
  refused(update(fit, y = 1:2), "known chain")
  refused(update(fit, c(1, 3)), "stream lacks")
  refused(update(fit, 1:2, gamma = 0.5), "gamma")
  refused(update(fit, 1:2, cost = diag(2)), "cost")
  refused(update(bisimulation_distance(coin, coin), 1:2), "kept no counts")
  fit$stream$x$table$n <- -1
  refused(update(fit, 1:2), "damaged")
})
