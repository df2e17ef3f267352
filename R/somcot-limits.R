# The memory and the work that SOMCOT would take, checked before it starts.

# The entries of SOMCOT's tables for the sides `x` and `y` under `steps`
# (string): those of `mu`, of the `duals` of the moves, and by pair of states.
# The core pads the second chain to a multiple of four states.
table_sizes <- function(x, y, steps) {
  states <- c(length(x$states), 4 * ceiling(length(y$states) / 4))
  moves <- if (steps == "theory") {
    states * c(length(x$states), length(y$states))
  } else {
    c(input_moves(x), input_moves(y) + 3 * max(tabulate(y$table$from)))
  }
  c(mu = prod(moves), duals = sum(moves * rev(states)), pairs = prod(states))
}

# The work of one round on tables of these `sizes` (from table_sizes()), as the
# number of entries of mu that would take as long.
round_work <- function(sizes) {
  500 + sum(c(1, 6, 20) * sizes)
}

# The most rounds that a call takes by default, for `comparison` (list) under
# `steps` (string). On nearly periodic chains the estimate can swing for over a
# hundred times the usual number before it settles.
most_rounds <- function(comparison, steps) {
  work <- round_work(table_sizes(comparison$x, comparison$y, steps))
  usual <- core(cpp_somcot_usual_rounds(comparison$gamma))
  ceiling(min(2000 * usual, 50 * work_limit() / work))
}

exact_instead <- "`bisimulation_distance()` takes the same samples and paths,
  needs far less, and also has `update()`. Given a result of `somcot()` alone,
  it goes on from its counts."

# Refuses a run on the sides `x` and `y` at `gamma` (number) under `rule` (from
# step_rule()) if it is too large or too slow. `n_samples` (number) is how many
# pairs of samples theory steps would take.
check_somcot_size <- function(x, y, gamma, rule, n_samples) {
  sizes <- table_sizes(x, y, rule$steps)
  task <- paste("SOMCOT on", chain_sizes_text(x, y))
  check_memory(
    max(sum(c(25, 42, 350) * sizes), solver_bytes(x, y)), task,
    gsub("\\s+", " ", exact_instead)
  )
  rounds <- if (rule$steps == "theory") {
    n_samples
  } else {
    usual <- core(cpp_somcot_usual_rounds(gamma))
    pass <- if (rule$steps == "minibatch") 4 * usual else 0
    pass + min(usual, rule$max_rounds)
  }
  check_somcot_work(rounds, round_work(sizes), task)
}

# Refuses `task` (string), which takes `rounds` of this `work` each (numbers).
check_somcot_work <- function(rounds, work, task) {
  if (rounds * work > 10 * work_limit()) {
    abort(c(
      "{task} would be too slow.",
      x = "It needs about {count_of(signif(rounds, 2L), 'round')}, or
           {format_number(rounds * work, 2L)} updates of an entry. The limit is
           10 times {.code options(ergodic.max_work)}, which is
           {format_number(work_limit())}.",
      i = exact_instead
    ), "limit")
  }
}
