current <- one_of_each()

for (folder in list.files(test_path("fixtures"), full.names = TRUE)) {
  release <- basename(folder)
  saved <- readRDS(file.path(folder, "all.rds"))
  old <- saved$objects

  test_that(paste("objects saved by", release, "open whole"), {
    for (name in names(old)) {
      table <- saved$tables[[name]]
      expect_equal(as_table(old[[name]])[names(table)], table, info = name)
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

# This snapshot may gain entries. None may change or go.
test_that("the exports, their arguments and their fields are as released", {
  home <- asNamespace("ergodic")
  methods <- getNamespaceInfo(home, "S3methods")
  functions <- c(
    setdiff(getNamespaceExports(home), c("tidy", "glance")),
    paste0(methods[, 1], ".", methods[, 2])
  )
  signature <- function(name) {
    arguments <- formals(get(name, home))
    defaults <- sub("^(.)", " = \\1", vapply(arguments, deparse1, ""))
    paste0(name, "(", toString(paste0(names(arguments), defaults)), ")")
  }
  fields <- function(x) {
    sorted <- sort(as.character(names(x)), method = "radix")
    paste0("<", toString(class(x)), "> ", toString(sorted))
  }
  lines <- c(
    vapply(sort(functions, method = "radix"), signature, ""),
    paste0(names(current), ": ", vapply(current, fields, ""))
  )
  expect_snapshot(writeLines(lines))
})
