weather <- labelled_rows(c("dry", "wet"), 0.8, 0.2, 0.4, 0.6)

test_that("markovchain objects are taken by row or by column", {
  skip_if_not_installed("markovchain")
  class <- methods::getClass("markovchain", where = asNamespace("markovchain"))
  for (byrow in c(TRUE, FALSE)) {
    theirs <- methods::new(class,
      transitionMatrix = if (byrow) weather else t(weather), byrow = byrow
    )
    expect_identical(as.matrix(markov_chain(theirs)), weather)
    expect_equal(stationary_distribution(theirs), c(dry = 2, wet = 1) / 3)
  }
  expect_equal(c(markovchain::steadyStates(theirs)), c(2, 1) / 3)
  expect_equal(
    unname(as.matrix(fit_chain(alofi_rain$rain))),
    unname(markovchain::markovchainFit(
      as.character(alofi_rain$rain)
    )$estimate@transitionMatrix)
  )
})

test_that("no export masks one of markovchain's", {
  skip_if_not_installed("markovchain")
  ours <- getNamespaceExports("ergodic")
  expect_length(intersect(ours, getNamespaceExports("markovchain")), 0L)
})

test_that("a graph's weights are its entries", {
  skip_if_not_installed("igraph")
  graph <- igraph::graph_from_adjacency_matrix(weather, weighted = TRUE)
  expect_equal(as.matrix(markov_chain(graph)), weather)
  # A walk on an undirected graph visits each vertex as often as its degree.
  star <- igraph::make_star(4L, "undirected")
  walk <- markov_chain(star, normalize = TRUE)
  expect_equal(unname(stationary_distribution(walk)), c(3, 1, 1, 1) / 6)
  expect_refusal(markov_chain(star), "row_sum", "normalize")
})

test_that("TraMineR's codes for missing and void are not states", {
  # The layout that seqdef() gives, which spares the tests a heavy dependency.
  define <- function(...) {
    wide <- list(c("b", "a"), c("*", "b"), c("a", "%"), c("a", "%"))
    structure(lapply(wide, factor, c("b", "a", "*", "%")),
      names = paste0("[", 1:4, "]"), row.names = c("ann", "bob"),
      class = c("stslist", "data.frame"), alphabet = c("b", "a"), nr = "*",
      void = "%", ...
    )
  }
  expect_identical(
    path_labels(trajectories(define())),
    list(ann = c("b", NA, "a", "a"), bob = c("a", "b"))
  )
  expect_equal(
    as.matrix(transition_counts(define())),
    labelled_rows(c("b", "a"), 0, 0, 1, 1)
  )
  expect_identical(trajectories(define(weights = 1:2))$weights, c(1, 2))
  expect_error(transition_counts(define(weights = 1:2)),
    class = "ergodic_error_weights"
  )
})

test_that("tibbles and data tables act as data frames", {
  skip_if_not_installed("tibble")
  panel <- data.frame(
    id = c(1, 1, 2, 2), time = 1:2, state = c("a", "b", "b", "b")
  )
  square <- data.frame(from = rownames(weather), weather, row.names = NULL)
  for (convert in list(tibble::as_tibble, data.table::as.data.table)) {
    expect_identical(trajectories(convert(panel)), trajectories(panel))
    expect_identical(
      transition_counts(convert(panel)), transition_counts(panel)
    )
    expect_identical(
      trajectories(convert(panel), columns = 1:2),
      trajectories(panel, columns = 1:2)
    )
    expect_equal(as.matrix(markov_chain(convert(square))), weather)
  }
})

test_that("a chain comes back from each form that it gives", {
  chain <- markov_chain(weather)
  forms <- list(
    as.matrix(chain), as.matrix(chain, sparse = TRUE), as.data.frame(chain)
  )
  expect_s4_class(forms[[2L]], "dgCMatrix")
  for (form in forms) expect_equal(as.matrix(markov_chain(form)), weather)
})
