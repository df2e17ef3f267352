# Starts each long call on two threads in a forked process, and interrupts it.
# It must report progress within three seconds, stop within one, and leave a
# process that still works.
#
#   Rscript tools/check_interrupts.R [pattern of the calls to run]

library(ergodic)
options(cli.progress_show_after = Inf)
set.seed(1)
random_chain <- function(d) {
  markov_chain(matrix(stats::rexp(d^2), d), normalize = TRUE)
}
small <- random_chain(10)
medium <- random_chain(120)
other <- random_chain(120)
slow <- markov_chain(1e-5 * random_chain(2500)$matrix + diag(1 - 1e-5, 2500))
large <- random_chain(4500)
path <- simulate(medium, length = 1e5)
second <- simulate(other, length = 1e5)

by_step <- varying_chain(function(step) medium, "step")
stream <- somcot(small, small, steps = "minibatch", n = 1e4)

# Visits at distinct lags, to chains in continuous time.
random_rates <- function(d) {
  continuous_chain(matrix(stats::rexp(d^2, d), d) * (1 - diag(d)))
}
visits <- function(model, n) {
  data.frame(
    id = rep(seq_len(n / 10), each = 10L),
    time = c(apply(matrix(stats::runif(n, 0.5, 1.5), 10L), 2L, cumsum)),
    state = simulate(model^1, n / 10, length = 10)$codes
  )
}
rates <- random_rates(12)
irregular <- suppressMessages(trajectories(visits(rates, 1e5)))
many_rates <- random_rates(50)
many_visits <- suppressMessages(trajectories(visits(many_rates, 1e5)))
weighted <- transform(visits(rates, 1e6), w = 1 + id %% 7)
by_group <- fit_chain(transform(visits(rates, 1e5), g = id %% 5),
  step = "visit", covariates = "g"
)

long_file <- tempfile(fileext = ".csv")
for (block in 0:29) {
  data.table::fwrite(append = block > 0, file = long_file, list(
    id = rep(1e5L * block + 1:1e5, each = 10L), time = rep(1:10, 1e5),
    state = sample.int(10L, 1e6, TRUE)
  ))
}

calls <- alist(
  count_file(long_file, by = "step"),
  simulate(medium, length = 9e8),
  simulate(many_rates, 1e4, times = 1e3 * cumsum(stats::runif(300))),
  identity_test(irregular, rates, replicates = 1e5),
  fit_chain(many_visits, continuous = TRUE),
  fit_chain(weighted, weight = "w", continuous = TRUE),
  fit_test(by_group, replicates = 1e5),
  fit_chain(irregular, continuous = TRUE, formula = ~time),
  fit_hidden(path, 30),
  fit_mixture(irregular, 4, continuous = TRUE),
  prevalence(irregular, rates, replicates = 1e4),
  identity_test(path, medium, replicates = 1e6),
  identity_power(medium, other, length = 1e6, runs = 1e5),
  homogeneity_test(path, second, replicates = 1e6),
  order_test(path, replicates = 1e6),
  identity_test(simulate(medium, 1e3, length = 20), by_step, replicates = 1e6),
  fit_test(fit_chain(path), replicates = 1e6),
  reversibility_test(path, replicates = 1e6),
  continuous_chain(slow),
  mixing_time(slow),
  spectral_gap(slow),
  pseudo_spectral_gap(slow),
  hitting_times(large),
  kemeny_constant(large),
  predict(slow, steps = 1500),
  passage_times(slow, 1, 1500),
  expected_reward(slow, 1, horizon = 1500),
  chain_interval(fit_chain(path), spectral_gap, draws = 1e5),
  sample_size(slow, 0.1),
  summary(rare_state_family(50, 0.001, 0.1), runs = 200),
  bisimulation_distance(medium, other, list(1:120, 1:120), 0.999),
  bisimulation_distance(path, second, list(1:120, 1:120)),
  nearest_chain(medium, function(p) p * other$matrix + diag(1 - p, 120), 0.5),
  lump_states(medium, 1:120, tolerance = 10),
  somcot(random_chain(30), random_chain(30), n = 4e4, steps = "theory"),
  somcot(random_chain(60), random_chain(60), list(1:60, 1:60), gamma = 0.99),
  somcot(small, small, n = 1e8, steps = "minibatch"),
  update(stream, small, small, n = 1e12),
  sample_occupancy(function(state) 1, 1e8, start = 1, states = 1:2),
  distance_matrix(rep(list(medium, other), 50))
)

# A forked process makes this file when it reports progress.
reported <- tempfile()
for (name in c("cli_progress_update", "cli_progress_along")) {
  suppressMessages(trace(name, function() file.create(reported),
    where = asNamespace("cli"), print = FALSE
  ))
}

# Interrupts `call` after a second, or once it has reported progress, and prints
# a line. Gives whether it passed.
check_call <- function(call) {
  unlink(reported)
  job <- parallel::mcparallel({
    stopped <- tryCatch(is.null(eval(call)), interrupt = function(x) Sys.time())
    list(stopped, identity_test(1:3, small)$p.value)
  })
  for (tenth in 1:30) {
    if (tenth > 10L && file.exists(reported)) break
    Sys.sleep(0.1)
  }
  progressed <- file.exists(reported)
  sent <- Sys.time()
  tools::pskill(job$pid, tools::SIGINT)
  result <- parallel::mccollect(job)[[1L]]
  stopped <- is.list(result) && inherits(result[[1L]], "POSIXct")
  delay <- if (stopped) as.numeric(result[[1L]] - sent, units = "secs") else Inf
  fault <- if (!stopped) {
    "ENDED FIRST"
  } else if (delay > 1) {
    "LATE"
  } else if (!progressed) {
    "NO PROGRESS"
  }
  cat(sprintf("%6.2f s  %-11s %s\n", delay, c(fault, "")[1L], deparse1(call)))
  if (inherits(result, "try-error")) cat(result)
  is.null(fault)
}

chosen <- grep(c(commandArgs(TRUE), "")[1L], vapply(calls, deparse1, ""))
quit(status = as.integer(!all(vapply(calls[chosen], check_call, NA))))
