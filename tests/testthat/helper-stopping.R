# Paths as people record them, for the tests and the level study.

# Each of `d` states goes to the last with chance `exit`, and evenly elsewhere.
# The last is absorbing, or else restarts.
exit_chain <- function(d, restart = FALSE, exit = 0.2) {
  p <- matrix(c(rep((1 - exit) / (d - 1), d - 1), exit), d, d, byrow = TRUE)
  p[d, ] <- if (restart) (seq_len(d) < d) / (d - 1) else seq_len(d) == d
  markov_chain(p)
}

code_paths <- function(chain, n, length, start = NULL) {
  paths <- simulate(chain, n, length = length, start = start)
  unname(split(paths$codes, rep(seq_len(n), paths$lengths)))
}

# `paths`, each cut `extra` records after it first moves into one of `exits`.
cut_at <- function(paths, exits, extra = 0) {
  Map(function(path, extra) {
    end <- match(TRUE, path[-1] %in% exits) + 1
    if (is.na(end)) path else c(path[seq_len(end)], rep(path[end], extra))
  }, paths, extra)
}
