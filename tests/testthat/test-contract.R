# Every kind of model, by every way of recording, by every verb. A cell is right
# ("+") or refused ("."), and the snapshots say which.

kinds <- withr::with_seed(1, lapply(contract_kinds(), \(make) make()))

# Is `value` the `truth`? An estimate may be off by its sampling error.
is_near <- function(value, truth, kind, tolerance = 1e-4) {
  if (is_estimate(kind$model)) tolerance <- 0.12
  isTRUE(all.equal(c(as.double(value)), c(as.double(truth)), tolerance))
}

# Does an interval for `fun` hold the `truth`? A few draws settle most cells.
covers <- function(kind, fun, truth) {
  holds <- function(level, draws) {
    limits <- chain_interval(kind$model, fun, level, draws = draws)
    findInterval(truth, c(limits$lower, limits$upper)) == 1L
  }
  holds(0.9, 19) || holds(0.999, 1999)
}

dead_by <- function(kind, time) 1 - true_survival(kind$truth, time)

# The time that is spent alive up to `end`.
years_lived <- function(kind, end) {
  if (!kind$truth$continuous) {
    return(sum(true_survival(kind$truth, seq_len(end) - 1)))
  }
  alive <- true_survival(kind$truth, seq(0, end, 0.25))
  sum(alive * c(1, rep_len(c(4, 2), length(alive) - 2), 1)) / 12
}

model_verbs <- list(
  predict = function(kind) {
    forecast <- predict(kind$model, "well", 4, NULL, at = kind$at)
    is_near(as.matrix(forecast)["4", "dead"], dead_by(kind, 4), kind)
  },
  passage_times = function(kind) {
    chances <- passage_times(kind$model, "dead", 4, NULL, at = kind$at)
    is_near(as.matrix(chances)["4", 1], dead_by(kind, 4), kind)
  },
  expected_reward = function(kind) {
    years <- expected_reward(kind$model, c(1, 1, 0), 1, 4, at = kind$at)
    is_near(years[1], years_lived(kind, 4), kind)
  },
  hitting_times = function(kind) {
    years <- \(x) hitting_times(x, "dead", kind$at)[1]
    truth <- years_lived(kind, 600)
    is_near(years(kind$model), truth, kind) ||
      is_estimate(kind$model) && covers(kind, years, truth)
  },
  hitting_probabilities = function(kind) {
    is_near(hitting_probabilities(kind$model, "dead", at = kind$at)[1], 1, kind)
  },
  absorption_probabilities = function(kind) {
    is_near(absorption_probabilities(kind$model, at = kind$at)[1], 1, kind)
  },
  stationary_distribution = function(kind) {
    is_near(stationary_distribution(kind$model, at = kind$at), c(0, 0, 1), kind)
  },
  `^` = function(kind) {
    twice <- predict(kind$model^2, "well", 2, NULL, at = kind$at)
    is_near(as.matrix(twice)["2", "dead"], dead_by(kind, 4), kind)
  },
  simulate = function(kind) {
    times <- (1 - kind$truth$order):4
    paths <- simulate(kind$model, 4000, 1,
      start = "well", times = times, covariates = list(age = 60 + times[1])
    )
    dead <- mean(paths$codes[cumsum(paths$lengths)] == 3)
    is_near(dead, dead_by(kind, 4), kind, 0.08)
  },
  chain_interval = function(kind) {
    dead <- \(x) as.matrix(predict(x, "well", 4, at = kind$at))["4", "dead"]
    covers(kind, dead, dead_by(kind, 4))
  }
)

# These have a meaning only for one matrix of chances, and must give that one's.
matrix_verbs <- list(
  spectral_gap = spectral_gap, mixing_time = mixing_time,
  entropy_rate = entropy_rate, is_reversible = is_reversible,
  mobility_indices = \(x) mobility_indices(x)[1],
  communicating_classes = \(x) communicating_classes(x)$class,
  pseudo_spectral_gap = pseudo_spectral_gap, kemeny_constant = kemeny_constant,
  time_reversal = \(x) as.matrix(time_reversal(x)),
  implied_timescales = \(x) as.matrix(implied_timescales(x)),
  chain_distance = \(x) chain_distance(
    x, diag(3)[c(1, 1, 3), ] + 0 * health_steps
  ),
  bisimulation_distance = function(x) {
    # Hidden states have a distance of their own, which is tested apart.
    if (is_model(x) && traits(x)$latent) as_chain(x)
    bisimulation_distance(x, sped_up(health_steps, 0.1), gamma = 0.8)$distance
  }
)

# A test must keep the truth. Most cells are settled by a few replicates.
keeps <- function(test, ...) {
  test(..., replicates = 19)$p.value > 0.05 ||
    test(..., replicates = 999)$p.value > 0.001
}

data_verbs <- list(
  logLik = function(kind, x, data) {
    value <- logLik(kind$model, x, across_gaps = is.null(x$cells))
    rows <- data$x
    truth <- vapply(
      split(rows, rows$id), true_log_likelihood, 0, kind$truth, data$timed
    )
    if (!is.null(data$weight)) {
      truth <- truth * rows$w[!duplicated(rows$id)] / mean(rows$w)
    }
    is_near(value, sum(truth), kind)
  },
  identity_test = function(kind, x, data) {
    keeps(identity_test, x, kind$model)
  },
  chain_monitor = function(kind, x, data) {
    !update(chain_monitor(kind$model, 0.005), x)$alarm
  },
  equivalence_test = function(kind, x, data) {
    all(equivalence_test(x, kind$model, 0.1, 0.005)$states$lower == 0)
  },
  prevalence = function(kind, x, data) {
    shares <- prevalence(x, kind$model, 2:3, replicates = 39)
    max(abs(shares$observed - shares$expected)) < 0.15
  },
  hidden_states = function(kind, x, data) {
    chances <- Filter(is.numeric, hidden_states(kind$model, x))
    chances[c("id", "time")] <- NULL
    all(abs(rowSums(chances) - 1) < 1e-9)
  },
  fit_chain = function(kind, x, data) {
    again <- list(truth = kind$truth, model = kind$fitted(x), at = kind$at)
    model_verbs$chain_interval(again)
  },
  fit_test = function(kind, x, data) {
    keeps(fit_test, kind$fitted(x))
  }
)

# These take no model, and are asked of the data of a plain chain.
plain_verbs <- list(
  homogeneity_test = \(x) keeps(homogeneity_test, x, periods = 2),
  order_test = \(x) keeps(order_test, x),
  select_order = \(x) which.min(select_order(x, 2)$BIC) == 2
)

# Each cell has its own seed, so that no other can change its luck.
seed_by <- function(name) set.seed(sum(utf8ToInt(name) * seq_len(nchar(name))))

# The mark of one cell, whose `code` says whether it is right.
mark <- function(code, name) {
  seed_by(name)
  right <- tryCatch(quiet(code), ergodic_error = \(error) NA)
  expect_false(isFALSE(right), label = paste(name, "is wrong"))
  if (is.na(right)) "." else "+"
}

say_marks <- function(marks) {
  cat(paste(format(rownames(marks)), apply(marks, 1, paste, collapse = " ")),
    sep = "\n"
  )
}

test_that("the table has every kind and every verb", {
  methods <- getNamespaceInfo("ergodic", "S3methods")
  classes <- unlist(lapply(kinds, \(kind) class(kind$model)))
  expect_true(all(methods[methods[, 1] == "traits", 2] %in% classes))
  makers <- "^read_|^write_|_chain$|_family$|^chain_mixture$|^fit_(hid|mix)"
  # Each of these passes its model or its data to a verb of the table.
  through <- c(
    "segment_tests", "identity_power", "distance_matrix", "somcot",
    "sample_occupancy", "lump_states", "minimax_test", "sample_size",
    "reversibility_test"
  )
  others <- c(
    "trajectories", "transition_counts", "count_file", "state_names", "tidy",
    "glance", "lower_bound", "risk_bound", "visit_count_law",
    "half_cover_survival"
  )
  verbs <- names(c(model_verbs, matrix_verbs, data_verbs, plain_verbs))
  exports <- grep(makers, getNamespaceExports("ergodic"),
    invert = TRUE, value = TRUE
  )
  expect_identical(setdiff(exports, c(verbs, through, others)), character())
})

test_that("every question about every kind is right or refused", {
  skip_on_cran()
  verbs <- c(model_verbs, lapply(matrix_verbs, function(verb) {
    function(kind) {
      value <- verb(kind$model)
      truth <- true_chances(kind$truth, 0, 1)
      if (nrow(truth) == 3) truth <- labelled(truth)
      is_near(value, tryCatch(verb(truth), error = \(error) NA), kind)
    }
  }))
  marks <- sapply(names(kinds), function(kind) {
    vapply(names(verbs), function(verb) {
      mark(verbs[[verb]](kinds[[kind]]), paste(verb, "of", kind))
    }, "")
  })
  expect_snapshot({
    colnames(marks)
    say_marks(marks)
  })
})

test_that("every kind reads every recording rightly, or refuses it", {
  skip_on_cran()
  marks <- lapply(names(kinds), function(name) {
    kind <- kinds[[name]]
    verbs <- data_verbs[
      !is.null(kind$fitted) | !grepl("fit", names(data_verbs))
    ]
    if (name == "chain") {
      verbs <- c(verbs, lapply(plain_verbs, \(verb) \(kind, x, data) verb(x)))
    }
    marks <- sapply(recordings, function(recording) {
      seed_by(paste(name, recording))
      data <- draw_recorded(kind$truth, recording, 150)
      x <- as_recorded(data, recording)
      vapply(names(verbs), function(verb) {
        mark(verbs[[verb]](kind, x, data), paste(verb, name, recording))
      }, "")
    })
    `rownames<-`(marks, paste0(name, ": ", names(verbs)))
  })
  expect_snapshot({
    recordings
    say_marks(do.call(rbind, marks))
  })
})
