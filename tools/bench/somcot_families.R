# Random pairs of chains for the study of SOMCOT's accuracy. Each family is a
# function that gives a list of `x`, `y` and a `cost` in [0, 1]. Needs
# distance_families.R.
# nolint start: object_usage_linter.

# A whole number from `low` to `high`.
some <- function(low, high) {
  low + sample.int(high - low + 1L, 1L) - 1L
}

# Two chains from `draw` (function of a number of states), of sizes from `low`
# to `high`, with state values from `values` (function of that number).
two_of <- function(draw, low = 3, high = 12, values = even_values) {
  x <- draw(some(low, high))
  y <- draw(some(low, high))
  list(x = x, y = y, cost = list(values(nrow(x)), values(nrow(y))))
}

# Each of `n` (number) states has `k` (number) successors.
sparse_chain <- function(n, k = 2) {
  stochastic(t(replicate(n, sample(c(stats::rexp(k), numeric(n - k))))))
}

# Leaves each state with a chance from `low` to `high` (numbers).
sticky_chain <- function(n, low = 0.005, high = 0.05) {
  leave <- stats::runif(n, low, high)
  diag(1 - leave) + leave * dense_chain(n)
}

# A walk that starts in the middle, listed first, and stops at both ends.
ruin_chain <- function(n) {
  moves <- walk_chain(n, stats::runif(1, 0.3, 0.7))
  moves[c(1, n), ] <- diag(n)[c(1, n), ]
  order <- c(ceiling(n / 2), seq_len(n)[-ceiling(n / 2)])
  moves[order, order]
}

# Picks one of two absorbing states at step `when` of `steps` (numbers).
choice_chain <- function(when, steps, p) {
  n <- when + 2 * (steps - when + 1)
  moves <- matrix(0, n, n)
  moves[cbind(seq_len(when - 1), seq_len(when)[-1])] <- 1
  moves[when, when + 1:2] <- c(p, 1 - p)
  later <- seq(when + 1, n)
  moves[cbind(later, ifelse(later + 2 > n, later, later + 2))] <- 1
  moves
}

last_is_one <- function(chain) {
  c(numeric(nrow(chain) - 1), 1)
}

# A walk on a grid of `rows` by `columns` (numbers), with `chances` (numeric) of
# trying down, up, right and left. It stays put at an edge, and at a wall:
# `open` (function of two cells) says where there is none.
grid_chain <- function(rows, columns, chances, open = function(a, b) TRUE) {
  moves <- matrix(0, rows * columns, rows * columns)
  for (from in seq_len(rows * columns)) {
    row <- (from - 1) %% rows + 1 + c(1, -1, 0, 0)
    column <- (from - 1) %/% rows + 1 + c(0, 0, 1, -1)
    for (way in 1:4) {
      to <- row[way] + rows * (column[way] - 1)
      inside <- row[way] %in% seq_len(rows) && column[way] %in% seq_len(columns)
      if (!inside || !open(from, to)) to <- from
      moves[from, to] <- moves[from, to] + chances[way]
    }
  }
  moves / sum(chances)
}

# The doors of a maze on a grid of `side` (number) by `side`, as grid_chain()
# takes them: a random spanning tree, and a share `loops` (number) of the rest.
maze_doors <- function(side, loops = 0) {
  near <- which(upper.tri(diag(side^2)) & grid_chain(side, side, rep(1, 4)) > 0,
    arr.ind = TRUE
  )
  part <- seq_len(side^2)
  doors <- diag(side^2)
  for (k in sample(nrow(near))) {
    ends <- part[near[k, ]]
    if (ends[1] != ends[2] || stats::runif(1) < loops) {
      doors[near[k, 1], near[k, 2]] <- doors[near[k, 2], near[k, 1]] <- 1
      part[part == ends[2]] <- ends[1]
    }
  }
  function(a, b) doors[a, b] > 0
}

# The distance of each cell from the first corner, scaled into [0, 1].
corner_values <- function(rows, columns = rows) {
  c(outer(seq_len(rows), seq_len(columns), "+") - 2) / (rows + columns - 2)
}

# The families on which the rule's design and constants were chosen.
tuning_families <- list(
  dense = function() two_of(dense_chain, values = stats::runif),
  walks = function() {
    two_of(function(n) walk_chain(n, stats::runif(1, 0.2, 0.8)),
      values = end_values
    )
  },
  identical = function() {
    x <- walk_chain(some(3, 12), stats::runif(1, 0.3, 0.7))
    list(x = x, y = x, cost = rep(list(end_values(nrow(x))), 2))
  },
  blocks = function() {
    x <- walk_chain(some(3, 6), 0.5)
    values <- end_values(nrow(x))
    list(
      x = x, y = kronecker(x, dense_chain(3)),
      cost = list(values, rep(values, each = 3))
    )
  },
  sparse = function() two_of(sparse_chain, values = stats::runif),
  absorbing = function() two_of(ruin_chain, 4, 10),
  periodic = function() two_of(function(n) diag(n)[c(2:n, 1), ], 2, 7),
  sticky = function() two_of(sticky_chain, 2, 6),
  `very rare moves` = function() {
    two_of(function(n) stochastic(matrix(stats::rexp(n^2)^20, n)))
  },
  `early or late choice` = function() {
    steps <- some(2, 5)
    x <- choice_chain(1, steps, stats::runif(1, 0.3, 0.7))
    y <- choice_chain(steps, steps, stats::runif(1, 0.3, 0.7))
    list(x = x, y = y, cost = list(last_is_one(x), last_is_one(y)))
  },
  `drifting grids` = function() {
    side <- some(3, 5)
    list(
      x = grid_chain(side, side, rep(1, 4)),
      y = grid_chain(side, side, stats::runif(4, 2, 3)),
      cost = rep(list(corner_values(side)), 2)
    )
  },
  mazes = function() {
    side <- some(3, 4)
    draw <- function() grid_chain(side, side, rep(1, 4), maze_doors(side))
    list(x = draw(), y = draw(), cost = rep(list(corner_values(side)), 2))
  },
  `larger dense` = function() two_of(dense_chain, 15, 20, stats::runif),
  `larger sparse` = function() two_of(sparse_chain, 30, 40, stats::runif),
  `long walks` = function() {
    two_of(function(n) walk_chain(n, stats::runif(1, 0.3, 0.7)), 30, 40)
  },
  `long absorbing` = function() two_of(ruin_chain, 12, 24),
  `long cycles` = function() two_of(function(n) diag(n)[c(2:n, 1), ], 6, 24),
  `nearly periodic` = function() {
    two_of(function(n) {
      stochastic(diag(n)[c(2:n, 1), ] + 0.003 * sparse_chain(n))
    }, 4, 14)
  }
)

# Grades that mostly stay, drift to their neighbours, and end in default.
rating_chain <- function(n) {
  gaps <- abs(outer(1:n, 1:n, "-"))
  moves <- stochastic(stats::runif(1, 0.05, 0.2)^gaps * stats::runif(n^2, 1, 2))
  moves[n, ] <- diag(n)[n, ]
  moves
}

# A binary tree of `depth` (number) whose leaves absorb.
tree_chain <- function(depth) {
  moves <- diag(2^(depth + 1) - 1)
  for (node in seq_len(2^depth - 1)) {
    left <- stats::runif(1, 0.1, 0.9)
    moves[node, c(node, 2 * node + 0:1)] <- c(0, left, 1 - left)
  }
  moves
}

# A start that lingers, and then enters one of three closed classes for good.
classes_chain <- function(size) {
  classes <- as.matrix(Matrix::bdiag(replicate(3, dense_chain(size), FALSE)))
  stochastic(rbind(c(stats::runif(1, 0, 30), stats::rexp(3 * size)),
    cbind(0, classes)
  ))
}

# Two clusters of `size` (number) states, with rare moves between them.
clusters_chain <- function(size) {
  within <- kronecker(diag(2), matrix(1, size, size))
  stochastic(dense_chain(2 * size) * (within + stats::runif(1, 0.002, 0.02)))
}

# An age that grows until a reset.
renewal_chain <- function(n) {
  moves <- diag(n)[c(2:n, n), ] * stats::runif(n, 0.7, 0.99)
  moves[, 1] <- 1 - rowSums(moves)
  moves
}

# Ehrenfest's urn with `n` (number) states, which has period 2.
urn_chain <- function(n) {
  up <- (n - 1):0 / (n - 1)
  walk_chain(n, 1) * up + walk_chain(n, 0) * (1 - up)
}

# Wright and Fisher's drift among `n` (number) counts of a gene under selection.
# It starts in the middle, listed first, and both ends absorb.
gene_chain <- function(n) {
  counts <- unique(c(n %/% 2, 0:(n - 1)))
  favoured <- counts * stats::runif(1, 0.8, 1.25)
  shares <- favoured / (favoured + (n - 1 - counts))
  t(vapply(shares, stats::dbinom, numeric(n), x = counts, size = n - 1))
}

# A queue with room for `n` (number) less one. It serves one at each step, and
# arrivals come in bursts.
queue_chain <- function(n) {
  load <- stats::runif(1, 0.6, 1.3)
  arrivals <- outer(pmax(1:n - 1, 1), 1:n, \(left, to) to - left)
  moves <- stats::dpois(arrivals, load)
  moves[, n] <- stats::ppois(arrivals[, n] - 1, load, lower.tail = FALSE)
  moves
}

# A game of dice on `n` (number) squares. Some send the player elsewhere, and
# the last ends the game.
board_chain <- function(n) {
  leads <- replace(1:n, sample(2:(n - 1), n %/% 5), sample(n - 1, n %/% 5))
  t(vapply(1:n, \(at) tabulate(leads[pmin(at + 1:4, n)], n) / 4, numeric(n)))
}

# Families that played no part in that choice.
held_out_families <- list(
  ratings = function() two_of(rating_chain, 5, 10),
  trees = function() two_of(tree_chain, 2, 3, stats::runif),
  `closed classes` = function() two_of(classes_chain, 2, 4, stats::runif),
  clusters = function() two_of(clusters_chain, 2, 6),
  renewal = function() two_of(renewal_chain, 5, 15),
  grids = function() {
    two_of(function(side) {
      kronecker(
        walk_chain(side, stats::runif(1)), walk_chain(side, stats::runif(1))
      )
    }, 3, 4)
  },
  `skewed rows` = function() {
    two_of(function(n) stochastic(matrix(stats::rexp(n^2)^6, n)))
  },
  `arbitrary cost` = function() {
    pair <- two_of(function(n) sparse_chain(n, 3), 4, 12)
    n <- nrow(pair$x)
    pair$cost <- matrix(stats::runif(n * nrow(pair$y)), n)
    pair
  },
  `near copies` = function() {
    x <- sparse_chain(some(5, 15), 3)
    list(x = x, y = stochastic(x * stats::runif(length(x), 1, 2)), cost = NULL)
  },
  `20 to 30 states` = function() {
    two_of(function(n) sparse_chain(n, 5), 20, 30, stats::runif)
  },
  `mazes with a goal` = function() {
    side <- some(4, 6)
    doors <- maze_doors(side, loops = 0.3)
    draw <- function() {
      moves <- grid_chain(side, side, stats::runif(4, 1, 3), doors)
      moves[side^2, ] <- diag(side^2)[side^2, ]
      moves
    }
    x <- draw()
    list(x = x, y = draw(), cost = rep(list(last_is_one(x)), 2))
  },
  `rooms of two shapes` = function() {
    sides <- replicate(4, some(3, 7))
    draw <- function(k) grid_chain(sides[k], sides[k + 1], stats::rexp(4) + 0.2)
    list(x = draw(1), y = draw(3), cost = list(
      corner_values(sides[1], sides[2]), corner_values(sides[3], sides[4])
    ))
  },
  `a maze and an open grid` = function() {
    side <- some(4, 6)
    list(
      x = grid_chain(side, side, stats::runif(4, 1, 2), maze_doors(side, 0.5)),
      y = grid_chain(side, side, stats::runif(4, 1, 2)), cost = NULL
    )
  },
  urns = function() two_of(urn_chain, 5, 25),
  genes = function() two_of(gene_chain, 6, 16, stats::runif),
  queues = function() two_of(queue_chain, 6, 20),
  `board games` = function() two_of(board_chain, 15, 40),
  `25 states, dense` = function() {
    two_of(function(n) stochastic(matrix(stats::runif(n^2), n)), 25, 25)
  },
  `100 states, sparse` = function() {
    two_of(function(n) sparse_chain(n, 3), 100, 100, stats::runif)
  },
  `100 states, on grids` = function() {
    two_of(function(n) grid_chain(10, 10, stats::runif(4, 1, 2)),
      values = function(n) corner_values(10)
    )
  }
)
# nolint end
