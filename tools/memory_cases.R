# The work that tools/check_memory.R measures. A new export needs a case here.
source("tools/bench/analytics_chains.R")

# `call` is measured on the variables in `...`, which are built beforehand.
# `size` (string) describes them. Work that keeps what it can under the limit,
# such as the squares of a matrix, is given a `limit` (number) near its need.
case <- function(size, call, ..., limit = 4e9) {
  list(
    size = size, call = substitute(call), limit = limit,
    inputs = eval(substitute(alist(...)))
  )
}

# Chains on about `n` (number) states.
full <- function(n) markov_chain(dense(n))
queue <- function(n, up = 0.3) markov_chain(birth_death(n, up, 0.2))
graph <- function(n) markov_chain(random_graph(n)$matrix)
lattice <- function(side, up) markov_chain(grid(side, up, 0.25))
# The last `ends` (number) states of `x` (matrix) absorb.
ending <- function(x, ends) {
  kept <- seq_len(nrow(x)) <= nrow(x) - ends
  x <- x * kept
  Matrix::diag(x)[!kept] <- 1
  markov_chain(x)
}
# It mixes too slowly to be followed, and so is eliminated.
far_blocks <- function(n) {
  x <- dense(n) * (1e-6 + outer(seq_len(n) %% 2, seq_len(n) %% 2, `==`))
  markov_chain(x, normalize = TRUE)
}
# One real eigenvalue stands out, which keeps the dense methods short.
two_blocks <- function(n, symmetric = FALSE) {
  x <- dense(n) * (1 + 4 * outer(seq_len(n) %% 2, seq_len(n) %% 2, `==`))
  markov_chain(if (symmetric) x + t(x) else x, normalize = TRUE)
}

# Data of `n` (number) steps or rows, on the states of `small`.
small <- markov_chain(dense(5))
path <- function(n) simulate(small, length = n)
text <- function(n) small$states[path(n)$codes]
panel <- function(n) {
  data.frame(id = rep(seq_len(n / 10), each = 10), time = 1:10, state = text(n))
}
stays <- function(n) {
  rows <- panel(n)
  data.frame(rows[1:2],
    end = rows$time + 1, from = rows$state, to = rows$state[c(2:n, 1L)]
  )
}
hidden <- function(d) {
  shows <- prop.table(matrix(stats::runif(5 * d)^4, d), 1L)
  hidden_chain(diag(0.9, d) + 0.1 / d, `colnames<-`(shows, small$states))
}
# A chain in continuous time on `d` (number) states, and `n` (number) rows of
# visits to it, each after a lag of its own.
rates <- function(d) continuous_chain(dense(d) - diag(d))
visit_times <- function(n) {
  replicate(n / 10, cumsum(stats::runif(10L, 0.5, 1.5)), simplify = FALSE)
}
visits <- function(model, n) simulate(model, n / 10, times = visit_times(n))
written <- function(x, write = data.table::fwrite) {
  file <- tempfile(fileext = ".csv")
  write(x, file)
  file
}

# nolint start: object_usage.
cases <- list(
  case("dense, 4,000 states", stationary_distribution(x), x = full(4000)),
  case("slow, 4,000 states", stationary_distribution(x), x = far_blocks(4000)),
  case("queue of 5e5", stationary_distribution(x), x = queue(5e5)),
  case("random graph of 3e5", stationary_distribution(x), x = graph(3e5)),
  case("dense, 4,000 states", hitting_times(x, 1), x = full(4000)),
  case("queue of 5e5", hitting_times(x, 5e5), x = queue(5e5)),
  case("all pairs, 2,000 states", hitting_times(x), x = full(2000)),
  case("all pairs, queue of 2,000", hitting_times(x), x = queue(2000, 0.2)),
  case("queue of 5e5", hitting_probabilities(x, 5e5, 1), x = queue(5e5)),
  case("dense, 2,000 states", kemeny_constant(x), x = full(2000)),
  case("queue of 3e5", kemeny_constant(x), x = queue(3e5)),
  case("queue of 4e5", expected_reward(x, 1, 0.9), x = queue(4e5)),
  case("queue of 1e6, horizon", expected_reward(x, 1, horizon = 9),
    x = queue(1e6)
  ),
  case("queue of 2e5", predict(x, steps = 100), x = queue(2e5)),
  case("queue of 2e5", passage_times(x, 1, 100), x = queue(2e5)),
  case("queue of 4e5", entropy_rate(x), x = queue(4e5)),
  case("queue of 4e5", mobility_indices(x), x = queue(4e5)),
  case("queue of 1e5", implied_timescales(x), x = queue(1e5, 0.2)),
  case("1e5 values", chain_interval(x, \(y) rep(y$matrix, 4000), draws = 99),
    x = fit_chain(path(1e4))
  ),
  case("dense, 4,000 states", absorption_probabilities(x),
    x = ending(dense(4000), 2)
  ),
  case("2,500 by 2,500", absorption_probabilities(x),
    x = ending(Matrix::sparseMatrix(1:5000, c(2501:5000, 1:2500), x = 1), 2500)
  ),
  case("dense, 3,500 states", communicating_classes(x), x = full(3500)),
  case("queue of 1e6", communicating_classes(x), x = queue(1e6)),
  case("dense, 2,500 states", is_reversible(x), x = full(2500)),
  case("dense, 1,800 states", time_reversal(x), x = full(1800)),
  case("queue of 5e5", time_reversal(x), x = queue(5e5)),
  case("dense, 1,500 states", spectral_gap(x), x = two_blocks(1500)),
  case("reversible, 1,600 states", spectral_gap(x), x = two_blocks(1600, TRUE)),
  case("queue of 3e5", spectral_gap(x), x = queue(3e5, 0.2)),
  case("product of 1e5 states", spectral_gap(x), x = markov_chain(
    Reduce(Matrix::kronecker, lapply(1:5, function(i) {
      Matrix::Matrix(cycle(10, 0.3 + 0.05 * i, 0), sparse = TRUE)
    })[1:2], random_graph(1000)$matrix)
  )),
  case("dense, 1,200 states", pseudo_spectral_gap(x), x = two_blocks(1200)),
  case("dense, 1,500 states", mixing_time(x),
    x = markov_chain(as.matrix(birth_death(1500, 0.9, 0.05))), limit = 1.6e8
  ),
  case("random graph of 3e5", mixing_time(x), x = graph(3e5)),
  case("dense, 1,500 states", sample_size(x, 0.1), x = full(1500)),
  case("2e7 steps as text", minimax_test(x, y, 0.1), x = text(2e7), y = small),
  case("6e7 steps", minimax_test(x, y, 0.1), x = path(6e7), y = small),
  case("2,500 states", rare_state_family(2500, 1e-4, 0.1)),
  case("2,400 states", slow_mixing_family(2400, 0.01, 0.05)),
  case("2,000 states", risk_bound(x, 100),
    x = rare_state_family(2000, 1e-4, 0.1)
  ),
  case("2,000 states", lower_bound(x), x = rare_state_family(2000, 1e-4, 0.1)),
  case("1,800 states", half_cover_survival(x, 1e4),
    x = slow_mixing_family(1800, 0.01, 0.05)
  ),
  case("2e7 steps", visit_count_law(x, 2e7),
    x = rare_state_family(4, 0.1, 0.1)
  ),
  case("tv, 2,500 states", chain_distance(x, y),
    x = full(2500), y = full(2500)
  ),
  case("Hellinger, 1,500 states", chain_distance(x, y, "hellinger"),
    x = full(1500), y = full(1500)
  ),
  case("Kazakos, 1,500 states", chain_distance(x, y, "kazakos"),
    x = full(1500), y = full(1500)
  ),
  case("dense, 130 states", bisimulation_distance(x, y, gamma = 0.5),
    x = full(130), y = full(130)
  ),
  case("25 by 25 grids", bisimulation_distance(x, y, gamma = 0.5),
    x = lattice(25, 0.25), y = lattice(25, 0.2)
  ),
  case("a gradient, on 2,500 states",
    bisimulation_distance(x, y, gamma = 0.5, gradient = TRUE),
    x = queue(2500), y = small
  ),
  case("25 by 25 grids",
    nearest_chain(x, function(up) y, 0.2, gamma = 0.5, max_solves = 1),
    x = lattice(25, 0.25), y = lattice(25, 0.2)
  ),
  case("exact, queue of 5e5", lump_states(x, y), x = queue(5e5), y = 1:5e5 > 1),
  case("25 by 25 grid", lump_states(x, 1:625, k = 5, gamma = 0.5),
    x = lattice(25, 0.3)
  ),
  case("dense, 130 states", lump_states(x, 1:130, k = 5, gamma = 0.5),
    x = full(130)
  ),
  case("dense, 50 states", somcot(x, y, gamma = 0.1, max_rounds = 5),
    x = full(50), y = full(50)
  ),
  case("theory, 50 states",
    somcot(x, y, steps = "theory", n = 20, gamma = 0.1),
    x = full(50), y = full(50)
  ),
  case("minibatch, 500 sparse states",
    somcot(x, x, steps = "minibatch", gamma = 0.5, max_rounds = 1),
    x = graph(500)
  ),
  case("dense, 50 states", update(x, y, y),
    x = somcot(full(50), full(50), gamma = 0.1), y = full(50)
  ),
  case("4e6 samples", somcot(x, x, n = 4e6), x = small),
  case("1e7 samples", sample_occupancy(x, 1e7), x = small),
  case("3 chains of 130 states", distance_matrix(x, gamma = 0.5),
    x = lapply(rep(130, 3), full)
  ),
  case("dense, 3,000 states", markov_chain(x, normalize = TRUE),
    x = 2 * dense(3000)
  ),
  case("4e7 steps", simulate(x, length = 4e7), x = small),
  case("20 states, 3e4 distinct lags", simulate(x, 3e3, times = y),
    x = rates(20), y = visit_times(3e4)
  ),
  case("20 states, 1e6 distinct lags", simulate(x, 1e5, times = y),
    x = rates(20), y = visit_times(1e6)
  ),
  case("3e6 rows", trajectories(x), x = panel(3e6)),
  case("3e6 rows", transition_counts(x), x = panel(3e6)),
  case("1e6 paths by frequency", trajectories(x, n = 1e4),
    x = simulate(small, 100, length = 10)
  ),
  case("2e6 dated moves",
    trajectories(x, timed = TRUE, absorbing = 5, until = 9),
    x = panel(2e6)
  ),
  case("3e6 visits", trajectories(x),
    x = transform(panel(3e6), time = time / 3)
  ),
  case("3e6 dates", trajectories(x, step = "day"),
    x = transform(panel(3e6), time = .Date(time))
  ),
  case("2e6 weighted rows", trajectories(x, weight = "w", covariates = "g"),
    x = transform(panel(2e6), w = id %% 7, g = id %% 3)
  ),
  case("1e6 start-stop rows", trajectories(x, end = "end"), x = stays(1e6)),
  case("1e6 events", trajectories(x, every = "week"),
    x = transform(panel(1e6), time = .Date(14 * time))
  ),
  case("2e7 steps", state_names(x), x = path(2e7)),
  case("a prior on 1,200 states", fit_chain(x, prior = 1),
    x = simulate(full(1200), length = 1e5)
  ),
  case("1e6 weighted rows", fit_chain(x, weight = "w"),
    x = transform(panel(1e6), w = 1 + id %% 7)
  ),
  case("1e5 weighted paths", fit_chain(x),
    x = trajectories(transform(panel(1e6), w = 1 + id %% 7), weight = "w")
  ),
  case("2e6 rows, some missing", fit_chain(x),
    x = trajectories(panel(2e6), na = 5)
  ),
  case("5e5 distinct lags", fit_chain(x, continuous = TRUE),
    x = visits(rates(3), 5e5)
  ),
  case("all rates of 50 states", fit_chain(x, continuous = TRUE),
    x = simulate(rates(50), 1e4, length = 10)
  ),
  case("1,500 states", read_chain(x), x = written(full(1500), write_chain)),
  case("4e6 rows", read_counts(x, state = "state"), x = written(panel(4e6))),
  case("4e6 rows", read_trajectories(x), x = written(panel(4e6))),
  case("4e6 rows", count_file(x), x = written(panel(4e6))),
  case("matrix, 1,500 states", write_chain(x, tempfile(fileext = ".csv")),
    x = full(1500)
  ),
  case("edges, 1,200 states",
    write_chain(x, tempfile(fileext = ".csv"), layout = "edges"),
    x = full(1200)
  ),
  case("dense, 1,000 states", identity_test(x, y, replicates = 19),
    y = (y <- full(1000)), x = simulate(y, length = 1e4)
  ),
  case("12 states, 3e5 distinct lags", identity_test(x, y, replicates = 19),
    y = (y <- rates(12)), x = visits(y, 3e5)
  ),
  case("5e5 replicates", identity_test(x, y, replicates = 5e5),
    x = path(20), y = small
  ),
  case("dense, 800 states", identity_power(x, y, length = 20, runs = 50),
    x = full(800), y = full(800)
  ),
  case("dense, 800 states", segment_tests(x, y, replicates = 99),
    y = (y <- full(800)),
    x = replicate(2, simulate(y, length = 1e3), FALSE) |> setNames(c("a", "b"))
  ),
  case("dense, 1,200 states", equivalence_test(x, y, 0.1),
    y = (y <- full(1200)), x = simulate(y, length = 1e4)
  ),
  case("dense, 1,000 states", chain_monitor(x), x = full(1000)),
  case("2e6 steps", homogeneity_test(x, y, replicates = 19),
    x = path(1e6), y = path(1e6)
  ),
  case("2e6 steps", order_test(x, replicates = 19), x = path(2e6)),
  case("2e6 steps", reversibility_test(x, replicates = 19), x = path(2e6)),
  case("1e6 rows", fit_test(x, replicates = 19), x = fit_chain(panel(1e6))),
  case("4e6 steps", select_order(x, 3), x = path(4e6)),
  case("5e5 rows, a formula", fit_chain(x, formula = ~z),
    x = trajectories(cbind(panel(5e5), z = stats::rnorm(5e5)), covariates = "z")
  ),
  case(
    "5e5 rows", fit_hidden(x, 2, starts = 1),
    x = simulate(hidden(5), 5e4, length = 10)
  ),
  case(
    "5e5 rows", fit_mixture(x, 1, stayers = TRUE, starts = 1),
    x = trajectories(panel(5e5))
  ),
  case("1e6 steps", hidden_states(y, x), x = path(1e6), y = hidden(10)),
  case(
    "1e6 rows", prevalence(x, y, replicates = 39),
    x = trajectories(panel(1e6)), y = small
  ),
  case(
    "1,500 hidden states", hidden_chain(x, y), x = full(1500), y = dense(1500)
  ),
  case(
    "2 chains of 1,000 states", chain_mixture(x, c(0.5, 0.5)),
    x = list(full(1000), full(1000))
  ),
  case("20 chains of 700 states", varying_chain(x),
    x = lapply(rep(700, 20), dense)
  ),
  case("order 2 on 150 states", higher_order_chain(x),
    x = prop.table(array(stats::runif(150^3), rep(150, 3)), 1:2)
  ),
  case("dense, 2,000 states", continuous_chain(x),
    x = dense(2000) - diag(2000)
  ),
  case("a test", tidy(x), x = identity_test(path(1e6), small)),
  case("a test", glance(x), x = identity_test(path(1e6), small))
)
# nolint end
