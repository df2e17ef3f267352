# A sparse walk on a `side` by `side` grid, whose four moves have these
# `chances`. A move off the edge stays put.
gridworld <- function(side, chances = rep(0.25, 4)) {
  row <- rep(seq_len(side), side)
  column <- rep(seq_len(side), each = side)
  cell <- function(down, right) {
    inside <- function(at) pmin(pmax(at, 1), side)
    inside(row + down) + side * (inside(column + right) - 1)
  }
  Matrix::sparseMatrix(rep(seq_len(side^2), 4),
    c(cell(1, 0), cell(-1, 0), cell(0, 1), cell(0, -1)),
    x = rep(chances, each = side^2)
  )
}

# Every entry is positive, and no two are tied.
generic_chain <- function(n) {
  prop.table(matrix(stats::rexp(n^2), n), 1)
}

# A chain whose states are copies of the states `of` (integer) the chain `p`.
# Each row shares a state's chance among its copies in its own way.
split_chain <- function(p, of) {
  shares <- generic_chain(length(of))
  p[of, of] * shares / unname(t(rowsum(t(shares), of)))[, of]
}

# (1 - gamma) times the expected discounted sum of `values`, from each state.
discounted_values <- function(chain, values, gamma) {
  p <- unname(as.matrix(chain))
  solve(diag(nrow(p)) - gamma * p, (1 - gamma) * unname(values))
}
