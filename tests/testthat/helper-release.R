# A small object of every class that a user can save.
one_of_each <- function() {
  set.seed(1)
  chain <- markov_chain(rbind(c(0.8, 0.2), c(1, 2) / 3), c("dry", "w\u00e9t"))
  other <- markov_chain(matrix(0.5, 2, 2), state_names(chain))
  path <- simulate(chain, length = 400)
  second <- simulate(other, length = 200)
  family <- rare_state_family(4, 0.05, 0.2)
  hidden <- hidden_chain(
    diag(0.9, 2) + 0.05, cbind(a = c(9, 2), b = c(1, 8)) / 10
  )
  still <- markov_chain(diag(2), state_names(chain))
  mixture <- chain_mixture(list(other, still), c(0.7, 0.3))
  people <- simulate(mixture, 50, length = 6, start = c(0.5, 0.5))
  list(
    chain = chain,
    sparse_chain = markov_chain(as.matrix(chain, sparse = TRUE)),
    trajectories = trajectories(list(a = c("dry", NA, "dry", "w\u00e9t"))),
    counts = transition_counts(path),
    fit = fit_chain(path),
    occupancy = sample_occupancy(chain, 200),
    rare_state = family,
    slow_mixing = slow_mixing_family(12, 0.02, 0.05),
    monitor = update(chain_monitor(chain), path),
    detector = update(chain_monitor(chain, run_length = 1000), path),
    estimate = pseudo_spectral_gap(chain),
    chain_summary = summary(chain),
    identity_test = identity_test(path, chain, replicates = 19),
    minimax_test = minimax_test(simulate(chain, length = 500), chain, 0.5),
    sample_size = sample_size(chain, 0.2),
    power = identity_power(chain, other, length = 20, runs = 50),
    equivalence_test = equivalence_test(path, chain, 0.2),
    homogeneity_test = homogeneity_test(path, second, replicates = 19),
    order_test = order_test(path, replicates = 19),
    bisimulation = bisimulation_distance(chain, other),
    bisimulation_from_data = bisimulation_distance(path, second),
    somcot = somcot(chain, other, n = 20000),
    varying_chain = varying_chain(list(chain, other), "step"),
    higher_order_chain = higher_order_chain(array(0.5, c(2, 2, 2))),
    continuous_chain = continuous_chain(chain),
    continuous_fit = fit_chain(path, continuous = TRUE),
    fit_test = fit_test(fit_chain(path), replicates = 19),
    reversibility_test = reversibility_test(list(1:3, c(1:3, 1)), 19),
    forecast = predict(fit_chain(path), steps = 2, draws = 39),
    passage_times = passage_times(chain, "dry", 2),
    timescales = implied_timescales(path, 1:2),
    interval = chain_interval(fit_chain(path), spectral_gap, draws = 39),
    stream = somcot(chain, other, n = 20000, steps = "minibatch"),
    lumping = lump_states(diag(0.4, 3) + 0.2, c(0, 0, 1)),
    nearest = nearest_chain(diag(0.4, 2) + 0.3, \(p) diag(p, 2) + (1 - p) / 2,
      init = 0.5, lower = 0, upper = 1
    ),
    fit_by_step = fit_chain(by = "step",
      simulate(chain, 50, length = 3, start = c(0.5, 0.5))
    ),
    regression = fit_chain(path, formula = ~step),
    hidden_chain = hidden, mixture = mixture,
    hidden_fit = fit_hidden(simulate(hidden, length = 400), 2, starts = 1),
    mixture_fit = fit_mixture(people, 1, stayers = TRUE, starts = 1),
    hidden_states = hidden_states(mixture, people),
    prevalence = prevalence(people, mixture, replicates = 39)
  )
}

# Through one name, since a bare number's column is named after its expression.
as_table <- function(x) as.data.frame(x)

# The defaults, as text and by argument, of every export and method.
public_arguments <- function() {
  home <- asNamespace("ergodic")
  methods <- getNamespaceInfo(home, "S3methods")
  functions <- c(
    setdiff(getNamespaceExports(home), c("tidy", "glance")),
    paste0(methods[, 1], ".", methods[, 2])
  )
  lapply(mget(functions, home), function(fun) {
    vapply(formals(fun), deparse1, "")
  })
}
