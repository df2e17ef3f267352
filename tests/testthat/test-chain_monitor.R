test_that("the evidence is the closed form of the Dirichlet mixtures", {
  set.seed(1)
  rows <- as.matrix(abc_chain)
  log_mean <- function(x) max(x) + log(mean(exp(x - max(x))))
  for (x in list(text_path(abc_chain, 3000), text_path(abc_changed, 2e4))) {
    counts <- as.matrix(transition_counts(x))
    logs <- vapply(3 * 10^(0:3), function(mass) {
      lgamma(mass) - lgamma(mass + rowSums(counts)) + rowSums(
        lgamma(mass * rows + counts) - lgamma(mass * rows) - counts * log(rows)
      )
    }, numeric(3L))
    monitor <- update(chain_monitor(abc_chain), x)
    expect_equal(
      monitor$log_e_value, log_mean(c(log_mean(colSums(logs)), log_mean(logs)))
    )
    expect_equal(tidy(monitor)$log_e_value, unname(apply(logs, 1L, log_mean)))
  }
})

test_that("chunks, and a trip through a file, change nothing", {
  set.seed(2)
  x <- c(text_path(abc_chain, 2500), NA, text_path(abc_changed, 1500))
  chunks <- split(x, findInterval(seq_along(x), c(2, 3, 700, 2501, 2502, 2900)))
  file <- withr::local_tempfile()
  for (fresh in list(
    chain_monitor(abc_chain), chain_monitor(abc_chain, run_length = 1e5)
  )) {
    monitor <- fresh
    for (chunk in chunks) {
      saveRDS(update(update(monitor, chunk), character()), file)
      monitor <- readRDS(file)
    }
    expect_identical(monitor, update(fresh, x))
    expect_true(monitor$alarm)
    expect_identical(monitor$alarm_states, "b")
    expect_equal(c(monitor$n, fresh$n), c(3998, 0))
  }
  expect_lt(abs(monitor$change_time - 2500), 300)
})

test_that("the alarm is raised at the first crossing, and stays", {
  set.seed(3)
  x <- text_path(abc_changed, 400)
  monitor <- update(chain_monitor(abc_chain, 0.01), x)
  trace <- as.data.frame(monitor)
  expect_equal(monitor$alarm_time, trace$n[trace$e_value >= 100][1L])
  later <- update(monitor, text_path(abc_chain, 5e4))
  expect_lt(later$e_value, 100)
  expect_identical(later$alarm_time, monitor$alarm_time)
})

test_that("vectors continue, and lists and new paths do not", {
  monitor <- update(chain_monitor(abc_chain), "a")
  moves <- function(...) tidy(update(monitor, ...))$n
  expect_equal(moves(c("b", "c")), c(1, 1, 0))
  expect_equal(moves(factor(c("b", "c"), c("z", "c", "b"))), c(1, 1, 0))
  expect_equal(moves(c("b", "c"), new_path = TRUE), c(0, 1, 0))
  expect_equal(moves(list(c("b", "c"), character(), c("c", "a"))), c(0, 1, 1))
  expect_equal(moves(c(NA, "b")), c(0, 0, 0))
  expect_equal(update(update(monitor, NA), "b")$n, 0)
  expect_equal(update(update(monitor, NULL), "b")$n, 1)
})

test_that("false alarms are rare, and the detector runs long enough", {
  skip_on_cran()
  set.seed(4)
  monitor <- chain_monitor(abc_chain, 0.2)
  alarms <- replicate(level_runs, {
    update(monitor, simulate(abc_chain, length = 500))$alarm
  })
  expect_lte(mean(alarms), 0.2)
  expect_gte(mean(alarms), 0.05)
  detector <- chain_monitor(abc_chain, run_length = 200)
  times <- replicate(100, {
    update(detector, simulate(abc_chain, length = 5000))$alarm_time
  })
  expect_gte(mean(times), 200)
  expect_lte(mean(times), 400)
})

test_that("an impossible move raises the alarm at once", {
  rows <- rbind(c(0.5, 0.5), c(1, 0))
  detector <- chain_monitor(rows, run_length = 100)
  for (fresh in list(chain_monitor(rows), detector)) {
    monitor <- update(fresh, c(1, 2, 2, 1))
    expect_equal(c(monitor$e_value, monitor$alarm_time), c(Inf, 2))
    expect_equal(monitor$impossible, data.frame(from = "2", to = "2"))
    expect_output(print(update(monitor, 1)), "forbids")
    expect_drawing(monitor)
  }
})

test_that("extreme chances and long streams neither overflow nor grow", {
  rare <- chain_monitor(rbind(c(1, 1e-300), c(0.5, 0.5)))
  expect_true(is.finite(update(rare, rep(1:2, 500))$log_e_value))
  set.seed(5)
  short <- update(chain_monitor(abc_chain), simulate(abc_changed, length = 512))
  long <- update(short, simulate(abc_changed, length = 1e6))
  expect_lte(object.size(long), object.size(short))
  expect_output(print(long), "1e\\+[0-9]{4}")
})

test_that("a bad update leaves the monitor as it was", {
  monitor <- update(chain_monitor(abc_chain), c("a", "b"))
  copy <- unserialize(serialize(monitor, NULL))
  expect_snapshot(error = TRUE, {
    update(monitor, c("a", "B"))
    update(monitor, matrix(1, 3, 3))
    update(monitor, "a", newpath = TRUE)
    chain_monitor(abc_chain, 0.01, run_length = 100)
  })
  update(monitor, c("c", "a"))
  expect_identical(monitor, copy)
})

test_that("junk arguments and edited monitors are refused", {
  skip_on_cran()
  refused <- function(call) expect_error(call, class = "ergodic_error")
  monitor <- update(chain_monitor(abc_chain, run_length = 100), c("a", "b"))
  refused(chain_monitor())
  refused(update(monitor))
  for (junk in junk_values) {
    refused(chain_monitor(junk))
    refused(chain_monitor(abc_chain, junk))
    refused(chain_monitor(abc_chain, run_length = junk))
    refused(update(monitor, "a", new_path = junk))
  }
  for (field in names(monitor)) {
    for (junk in list("junk", c(-1, 7))) {
      refused(update(replace(monitor, field, list(junk)), "a"))
    }
  }
  for (field in names(monitor$memory)) {
    edited <- monitor
    edited$memory[[field]][1L] <- NaN
    expect_silent(refused(print(edited)))
  }
  refused(update(replace(monitor, "format", 99L), "a"))
  withr::local_options(ergodic.max_memory = 1e3)
  refused(chain_monitor(abc_chain))
  refused(update(monitor, rep("a", 500)))
})

test_that("a monitor prints, converts and plots", {
  fresh <- chain_monitor(abc_chain)
  x <- rep(c("a", "b", "a", "c", "c"), 20)
  monitor <- update(fresh, x)
  expect_snapshot({
    fresh
    monitor
    summary(update(chain_monitor(abc_chain, run_length = 1000), x))
  })
  expect_equal(glance(monitor)$n, 99)
  expect_equal(tidy(monitor)$tv[2L], 0.9)
  expect_drawing(fresh)
  expect_drawing(monitor)
  detector <- chain_monitor(abc_chain, run_length = 50)
  expect_drawing(update(detector, x))
  expect_identical(marks_by_panel(plot(detector))[[1L]], 0L)
})
