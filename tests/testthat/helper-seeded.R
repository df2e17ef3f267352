# A seeded call of every export. `fixtures/0.1.0/seeded.rds` holds what release
# 0.1.0 gave for each, as recorded by tools/record_seeded.R.

seeded_calls <- alist(
  absorption_probabilities = absorption_probabilities(exits),
  bisimulation_distance = bisimulation_distance(chain, other),
  bisimulation_interval = bisimulation_distance(path, second,
    conf.level = 0.9, replicates = 39
  ),
  chain_distance = lapply(c("tv", "hellinger", "kazakos"), function(method) {
    chain_distance(chain, other, method)
  }),
  chain_monitor = update(chain_monitor(other), path),
  change_detector = update(chain_monitor(other, run_length = 100), panel),
  communicating_classes = communicating_classes(exits),
  count_file = count_file(long_file,
    id = "id", time = "time", state = "state", chunk_size = 1024
  ),
  distance_matrix = distance_matrix(list(a = chain, b = other, c = path)),
  equivalence_test = equivalence_test(path, chain, 0.2),
  equivalence_of_cohort = equivalence_test(cohort, chain, 0.2),
  fit_chain = fit_chain(gappy, prior = 0.5),
  fit_methods = with(list(fit = fit_chain(path)), {
    list(confint(fit), logLik(fit), nobs(fit))
  }),
  glance = glance(identity_test(path, chain, replicates = 39)),
  half_cover_survival = half_cover_survival(slow, c(10, 100)),
  hitting_times = hitting_times(chain, "c"),
  homogeneity_test = homogeneity_test(path, second, replicates = 99),
  homogeneity_of_periods = homogeneity_test(path, periods = 3, replicates = 99),
  homogeneity_of_panels = homogeneity_test(panel,
    group = rep(1:2, 30), replicates = 99
  ),
  homogeneity_of_years = homogeneity_test(panel, periods = 2, replicates = 99),
  homogeneity_with_gaps = homogeneity_test(gappy, second, replicates = 99),
  homogeneity_of_exits = homogeneity_test(stopped,
    group = rep(1:2, 20), replicates = 99
  ),
  homogeneity_of_cohorts = homogeneity_test(cohort,
    transition_counts(as.matrix(transition_counts(second)), design = "cohort"),
    method = "g", replicates = 99
  ),
  homogeneity_of_counts = homogeneity_test(counts,
    as.matrix(transition_counts(second)),
    replicates = 99
  ),
  homogeneity_asymptotic = homogeneity_test(path, second, asymptotic = TRUE),
  identity_power = identity_power(chain, other, length = 40, runs = 100),
  identity_length = identity_power(chain, eps = 0.3, power = 0.7, runs = 100),
  identity_test = identity_test(path, chain, replicates = 99),
  identity_of_long_path = identity_test(simulate(chain, length = 1e5), chain,
    replicates = 99
  ),
  identity_of_panel = identity_test(panel, other, "g", replicates = 99),
  identity_with_gaps = identity_test(gappy, chain, replicates = 99),
  identity_of_cohort = identity_test(cohort, chain, "pearson", replicates = 99),
  identity_of_counts = identity_test(counts, chain, replicates = 99),
  identity_with_horizon = identity_test(stopped, exits,
    horizon = 8, replicates = 99
  ),
  identity_until_exit = identity_test(stopped, exits, replicates = 99),
  identity_rounded = identity_test(path, chain, digits = 1, replicates = 99),
  identity_with_shock = identity_test(panel, other,
    correlation = 0.1, replicates = 99
  ),
  identity_sparse = identity_test(path, as.matrix(chain, sparse = TRUE),
    replicates = 99
  ),
  identity_asymptotic = identity_test(path, chain, asymptotic = TRUE),
  is_reversible = is_reversible(chain),
  lower_bound = lower_bound(rare),
  markov_chain = markov_chain(counts, normalize = TRUE, start = "b"),
  minimax_test = minimax_test(simulate(chain, length = 2e4), chain, 0.3),
  minimax_rejection = minimax_test(simulate(other, length = 2e4), chain, 0.3),
  mixing_time = mixing_time(chain, eps = 0.01),
  order_test = order_test(path, replicates = 99),
  order_of_panel = order_test(panel, replicates = 99),
  order_two = order_test(gappy, order = 2, "pearson", replicates = 99),
  order_zero = order_test(panel, order = 0, pool = FALSE, replicates = 99),
  pseudo_spectral_gap = pseudo_spectral_gap(chain),
  rare_state_family = rare_state_family(6, 0.05, 0.2),
  read_chain = read_chain(matrix_file),
  read_counts = read_counts(counts_file, design = "cohort"),
  read_trajectories = read_trajectories(
    system.file("extdata", "rating_events.csv", package = "ergodic"),
    id = "Issuer", time = "Date", state = "Rating", every = "year", na = "NR"
  ),
  risk_bound = risk_bound(rare, c(10, 100)),
  sample_occupancy = sample_occupancy(chain, 50),
  sample_size = sample_size(chain, 0.2),
  segment_tests = segment_tests(list(a = path, b = second), chain,
    replicates = 99
  ),
  simulate = simulate(chain, nsim = 3, length = 20),
  slow_mixing_family = slow_mixing_family(12, 0.02, 0.05),
  somcot = somcot(chain, other, n = 5000),
  somcot_theory = somcot(chain, other, n = 2000, steps = "theory"),
  spectral_gap = spectral_gap(chain),
  state_names = state_names(panel),
  stationary_distribution = stationary_distribution(chain),
  summary = summary(chain),
  tidy = tidy(identity_test(path, other, replicates = 39)),
  time_reversal = time_reversal(chain),
  trajectories = trajectories(long[-c(5, 40), ]),
  transition_counts = transition_counts(gappy) + transition_counts(panel),
  visit_count_law = visit_count_law(rare, 10),
  write_chain = {
    write_chain(chain, matrix_file, layout = "edges")
    readLines(matrix_file)
  }
)

# The objects that `seeded_calls` name. Files go into `folder`.
seeded_inputs <- function(folder) {
  set.seed(1)
  states <- c("a", "b", "c")
  by_rows <- function(...) markov_chain(matrix(c(...) / 10, 3, 3, TRUE), states)
  x <- list(
    chain = by_rows(5, 3, 2, 1, 6, 3, 4, 1, 5),
    other = by_rows(5, 3, 2, 4, 3, 3, 3, 1, 6),
    exits = by_rows(6, 3, 1, 2, 6, 2, 0, 0, 10),
    rare = rare_state_family(4, 0.05, 0.2),
    slow = slow_mixing_family(12, 0.02, 0.05)
  )
  texts <- function(...) lapply(as.list(simulate(...)), as.character)
  x$path <- texts(x$chain, length = 400)[[1]]
  x$second <- texts(x$other, length = 300)[[1]]
  x$panel <- simulate(x$chain, nsim = 60, length = 6)
  x$gappy <- replace(x$path, c(7, 50:53, 200), NA)
  x$stopped <- lapply(texts(x$exits, nsim = 40, length = 8), function(path) {
    path[seq_len(match("c", path, 8))]
  })
  x$counts <- as.matrix(transition_counts(x$path))
  x$cohort <- transition_counts(x$counts, design = "cohort")
  x$long <- data.frame(
    id = rep(1:40, each = 10), time = 2001:2010, state = x$path
  )
  files <- c("long_file", "counts_file", "matrix_file")
  x[files] <- file.path(folder, paste0(files, ".csv"))
  utils::write.csv(x$long[-15, ], x$long_file, row.names = FALSE)
  utils::write.csv(x$counts, x$counts_file)
  utils::write.csv(as.matrix(x$other), x$matrix_file)
  x
}

# The numbers and labels in `x` as a flat list, named by where each stands.
# Sentences are left to the snapshots.
plain_values <- function(x, name = "") {
  if (isS4(x)) x <- as.matrix(x)
  if (!is.list(x)) {
    value <- if (is.factor(x)) as.character(x) else c(unclass(x))
    return(stats::setNames(list(value), name))
  }
  x <- unclass(x)
  keys <- if (is.null(names(x))) seq_along(x) else names(x)
  prose <- c("cautions", "notes", "unsafe", "method", "calibration", "inputs")
  kept <- !keys %in% c(prose, "format") & lengths(x) > 0
  do.call(c, unname(Map(plain_values, x[kept], paste0(name, "$", keys)[kept])))
}

# The values of one of `seeded_calls`, then the next number of R's generator.
seeded_values <- function(call, inputs) {
  set.seed(2)
  result <- suppressMessages(suppressWarnings(eval(call, inputs)))
  c(plain_values(result, "result"), next_draw = stats::runif(1))
}
