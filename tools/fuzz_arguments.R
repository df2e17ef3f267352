# Calls every export with each argument in turn left out, or replaced by an
# empty, huge, missing, wrongly typed or hand-edited value. Each call must
# return, or raise one of our errors. Each function runs in a forked process,
# which also shows that it works there. Cap the memory from the shell:
#
#   (ulimit -v 6000000; Rscript tools/fuzz_arguments.R [pattern])

library(ergodic)
source("tests/testthat/helper-release.R")
options(
  ergodic.max_memory = 2e8, ergodic.max_work = 1e8,
  cli.progress_show_after = Inf
)
seconds <- 3
made <- one_of_each()
chain <- made$chain
path <- simulate(chain, length = 400)
people <- simulate(made$mixture, 30, length = 5)
setwd(tempdir())
write_chain(chain, "chain.csv")
utils::write.csv(as.matrix(made$counts), "counts.csv")
utils::write.csv(as.data.frame(path), "paths.csv", row.names = FALSE)

of_chain <- list(chain = chain)
of_family <- list(family = made$rare_state, length = 10)
against <- list(x = path, reference = chain)
calls <- list(
  absorption_probabilities = of_chain, communicating_classes = of_chain,
  is_reversible = of_chain, mixing_time = of_chain, spectral_gap = of_chain,
  pseudo_spectral_gap = of_chain, stationary_distribution = of_chain,
  time_reversal = of_chain, hitting_times = c(of_chain, target = "dry"),
  hitting_probabilities = c(of_chain, target = "dry"),
  kemeny_constant = of_chain, entropy_rate = of_chain,
  mobility_indices = of_chain, expected_reward = c(of_chain, reward = 1),
  predict.ergodic_chain = list(object = made$fit, steps = 2, draws = 39),
  predict.ergodic_model = list(object = made$varying_chain, steps = 2),
  passage_times = c(of_chain, target = "dry", steps = 2),
  implied_timescales = list(x = path, lags = 1:2),
  chain_interval = list(fit = made$fit, fun = as.matrix, draws = 39),
  markov_chain = list(x = chain$matrix), state_names = list(x = chain),
  trajectories = list(x = as.data.frame(path)), fit_chain = list(x = path),
  transition_counts.default = list(x = made$counts),
  simulate.ergodic_chain = list(object = chain, length = 9),
  read_chain = list(file = "chain.csv"),
  read_counts = list(file = "counts.csv"),
  read_trajectories = list(file = "paths.csv"),
  count_file = list(file = "paths.csv"),
  write_chain = c(of_chain, file = "out.csv"),
  identity_test = c(against, replicates = 19),
  minimax_test = c(against, eps = 0.5),
  equivalence_test = c(against, tolerance = 0.2),
  segment_tests = list(x = list(a = made$counts), reference = chain),
  homogeneity_test = list(x = path, y = path, replicates = 19),
  varying_chain = list(chains = list(chain, chain)),
  higher_order_chain = list(x = array(0.5, c(2, 2, 2))),
  continuous_chain = list(x = made$continuous_chain$rates),
  simulate.ergodic_model = list(object = made$varying_chain, length = 3),
  fit_test = list(fit = made$fit, replicates = 19),
  select_order = list(x = path, max_order = 2),
  reversibility_test = list(x = path, replicates = 19),
  order_test = list(x = path, replicates = 19),
  chain_monitor = list(reference = chain),
  update.ergodic_monitor = list(object = made$detector, x = path),
  sample_size = list(reference = chain, eps = 0.2),
  identity_power = list(reference = chain, eps = 0.3, length = 9, runs = 50),
  rare_state_family = list(d = 4, p = 0.05, eps = 0.2),
  slow_mixing_family = list(d = 12, eta = 0.02, eps = 0.05),
  risk_bound = of_family, visit_count_law = of_family,
  lower_bound = of_family[1],
  half_cover_survival = list(family = made$slow_mixing, length = 10),
  chain_distance = list(x = chain, y = chain),
  bisimulation_distance = list(x = made$occupancy, y = chain),
  nearest_chain = list(
    x = chain, init = 0.5,
    family = function(p) markov_chain(diag(1 - p, 2) + p / 2, chain$states)
  ),
  lump_states = list(chain = chain, values = 1:2),
  sample_occupancy = list(x = chain, n = 50),
  somcot = list(x = made$occupancy, y = chain, n = 200),
  update.ergodic_somcot = list(object = made$somcot, x = chain, n = 200),
  update.ergodic_bisimulation = list(
    object = made$bisimulation_from_data, x = "dry", replicates = 39
  ),
  distance_matrix = list(chains = list(chain, chain)),
  hidden_chain = list(chain = chain, emission = unname(chain$matrix)),
  chain_mixture = list(chains = list(chain, chain), shares = c(0.5, 0.5)),
  fit_hidden = list(x = path, emission = 2, starts = 1),
  fit_mixture = list(x = people, k = 2, starts = 1),
  hidden_states = list(model = made$mixture_fit, x = people),
  prevalence = list(x = people, model = made$regression, replicates = 39)
)
covered <- c(sub("\\..*", "", names(calls)), "tidy", "glance")
stopifnot(getNamespaceExports("ergodic") %in% covered)

values <- alist(
  NULL, NA, NaN, Inf, -1, 0, 0.5, 1e300, 2^31, 1e-300, "", "x", NA_character_,
  TRUE, 1i, as.raw(1), numeric(), character(), 1:2, c(0.5, NA), list(),
  list(NULL), list(list(1)), factor(NA), Sys.Date(), mean, globalenv(),
  matrix(0, 0, 0), matrix(NA, 2, 2), array(1, c(2, 2, 2)), data.frame(), a ~ b
)

# Code for copies of `x` (any value), each with one field replaced.
edits <- function(x) {
  if (!inherits(x, c("list", grep("^ergodic", class(x), value = TRUE)))) {
    return(list())
  }
  unlist(lapply(names(x), function(field) {
    lapply(alist(NULL, NA, -1, 1e9, "x", list(1)), function(value) {
      bquote(replace(given, .(field), list(.(value))))
    })
  }))
}

# What is wrong with calling `fun` (function) on `arguments` (list), or NULL.
fault <- function(fun, arguments) {
  setTimeLimit(cpu = seconds, transient = TRUE)
  on.exit(setTimeLimit())
  tryCatch(
    {
      result <- suppressMessages(suppressWarnings(do.call(fun, arguments)))
      utils::capture.output(print(result))
      NULL
    },
    ergodic_error = function(error) NULL,
    error = conditionMessage,
    interrupt = function(interrupt) "Stopped by the time limit."
  )
}

fuzz <- function(name) {
  fun <- get(name, asNamespace("ergodic"))
  good <- calls[[name]]
  stopifnot(!is.null(suppressMessages(do.call(fun, good))))
  unlist(lapply(setdiff(names(formals(fun)), "..."), function(arg) {
    others <- good[names(good) != arg]
    c(
      # Without its first argument, a method is never reached.
      if (!grepl(".", name, fixed = TRUE) || arg != names(good)[1L]) {
        sprintf("%s() without %s: %s", name, arg, fault(fun, others))
      },
      lapply(c(values, edits(good[[arg]])), function(code) {
        others[arg] <- list(eval(code, list(given = good[[arg]])))
        found <- fault(fun, others)
        sprintf("%s(%s = %s): %s", name, arg, deparse1(code), found)
      })
    )
  }))
}

chosen <- grep(c(commandArgs(TRUE), ".")[1L], names(calls), value = TRUE)
faults <- unlist(lapply(chosen, function(name) {
  job <- parallel::mcparallel(as.character(fuzz(name)))
  found <- parallel::mccollect(job)[[1L]]
  if (is.null(found)) paste(name, "crashed") else found
}))
writeLines(as.character(faults))
cat(length(chosen), "functions,", length(faults), "faults\n")
quit(status = as.integer(length(faults) > 0L))
