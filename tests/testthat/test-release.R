current <- one_of_each()

for (folder in list.files(test_path("fixtures"), full.names = TRUE)) {
  release <- basename(folder)
  saved <- readRDS(file.path(folder, "all.rds"))
  old <- saved$objects

  test_that(paste("objects saved by", release, "open whole"), {
    for (name in names(old)) {
      table <- saved$tables[[name]]
      expect_equal(
        as_table(old[[name]])[names(table)], table[names(table)],
        info = name
      )
      expect_output(print(old[[name]]))
    }
    for (x in old[c("counts", "monitor", "identity_test", "somcot")]) {
      expect_output(print(summary(x)))
      expect_drawing(x)
    }
  })

  test_that(paste("objects saved by", release, "still work as inputs"), {
    expect_equal(
      g_test(old$counts, old$sparse_chain)$statistic[[1]],
      g_by_hand(old$identity_test$observed, as.matrix(old$chain))
    )
    expect_identical(sum(as.matrix(transition_counts(old$trajectories))), 1)
    expect_identical(nobs(old$fit), 399)
    expect_gt(risk_bound(old$rare_state, 10), 0.5)
    expect_gt(risk_bound(old$slow_mixing, 5), 0.5)
    expect_lt(bisimulation_distance(old$occupancy, old$chain)$distance, 0.3)
    if (!is.null(old$stream)) {
      more <- sample_occupancy(old$chain, 100)
      expect_equal(
        update(old$stream, more, more)$samples, old$stream$samples + 100
      )
    }
    for (monitor in old[c("monitor", "detector")]) {
      expect_identical(update(monitor, "dry")$n, monitor$n + 1)
      expect_true(update(monitor, rep("w\u00e9t", 200))$alarm)
    }
  })

  test_that(paste("files written by", release, "read back exactly"), {
    for (file in file.path(folder, c("matrix.csv", "edges.tsv"))) {
      expect_identical(as.matrix(read_chain(file)), as.matrix(old$chain))
    }
  })

  test_that(paste("calls written for", release, "keep their meaning"), {
    released <- readRDS(file.path(folder, "arguments.rds"))
    now <- public_arguments()
    positional <- function(x) names(x)[cumsum(names(x) == "...") == 0L]
    is_kept <- function(name) {
      before <- released[[name]]
      first <- positional(before)
      # An argument that had to be given may gain a default, and a list of
      # choices may gain more at its end.
      defaults <- before[nzchar(before)]
      later <- now[[name]][names(defaults)]
      longer <- startsWith(defaults, "c(\"") &
        startsWith(later, sub("\\)$", ", ", defaults))
      all(names(before) %in% names(now[[name]])) &&
        all(later == defaults | longer) &&
        identical(positional(now[[name]])[seq_along(first)], first)
    }
    expect_identical(Filter(Negate(is_kept), names(released)), character())
  })

  test_that(paste("results keep the classes and fields of", release), {
    for (name in names(old)) {
      lost <- c(
        setdiff(class(old[[name]]), class(current[[name]])),
        setdiff(names(old[[name]]), c(names(current[[name]]), NA)),
        setdiff(names(saved$tables[[name]]), names(as_table(current[[name]])))
      )
      expect_identical(lost, character(), info = name)
    }
  })
}
