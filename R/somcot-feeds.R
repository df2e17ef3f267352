# Samples handed out a block at a time, so that a long stream is never held.
#
# A `feed` (list) has its `size` and `take`, a function of a number k that gives
# the positions `from` and `to` of the next k samples.

# The most samples of one chain that are held at once.
block_size <- 2^17

# How many of `sizes` (numeric) fall in number `block` of `n_blocks` (numbers).
block_share <- function(sizes, block, n_blocks) {
  floor(sizes * (block / n_blocks)) - floor(sizes * ((block - 1) / n_blocks))
}

# Calls `work` (function of the block's number, the number of blocks and an
# `execution`) for each block of `size` (number) samples, under a progress bar
# with this `label` (string).
for_blocks <- function(size, label, work) {
  n_blocks <- max(ceiling(size / block_size), 1)
  progress <- new_execution(label = label)$progress
  block <- 0
  execution <- list(
    threads = 1L,
    progress = function(share) progress((block - 1 + share) / n_blocks)
  )
  while (block < n_blocks) {
    block <- block + 1
    work(block, n_blocks, execution)
    if (block %% 4 == 0) {
      # R would let tens of megabytes of spent blocks pile up.
      gc(verbose = FALSE, full = FALSE)
      execution$progress(1)
    }
  }
}

# The feed of `draws` (list of `from` and `to`), in their order.
kept_feed <- function(draws) {
  taken <- 0
  list(size = length(draws$from), take = function(k) {
    rows <- taken + seq_len(k)
    taken <<- taken + k
    list(from = draws$from[rows], to = draws$to[rows])
  })
}

# The feed of the moves counted in `cells` (data frame), in random order. If
# they were independent draws, these are too.
shuffled_feed <- function(cells) {
  left <- cells$n
  list(size = sum(left), take = function(k) {
    ranks <- sample.int(sum(left), k, useHash = k > 0 && 2 * k <= sum(left))
    rows <- findInterval(ranks - 1, cumsum(left)) + 1L
    left <<- left - tabulate(rows, length(left))
    list(from = cells$from[rows], to = cells$to[rows])
  })
}

# The feed of `size` (number) draws from `sampler` (from occupancy_sampler()).
sampler_feed <- function(sampler, size) {
  force(sampler)
  list(size = size, take = function(k) next_draws(sampler, k))
}

empty_feed <- function() {
  kept_feed(list(from = integer(), to = integer()))
}

# `feed`, with each position replaced by its entry in `map` (integer).
recoded_feed <- function(feed, map) {
  force(map)
  list(size = feed$size, take = function(k) lapply(feed$take(k), \(at) map[at]))
}

# The cells of the next `size` (number) samples of `feed`, on `states`.
count_feed <- function(feed, size, states) {
  cells <- NULL
  for_blocks(size, "Counting", function(block, n_blocks, execution) {
    draws <- feed$take(block_share(size, block, n_blocks))
    cells <<- add_cells(cells, occupancy_cells(c(draws, list(states = states))))
  })
  cells
}

# The sum of the cells `a` and `b` (data frames, or NULL).
add_cells <- function(a, b) {
  if (is.null(a) || is.null(b)) {
    return(a %||% b)
  }
  sum_rows(list(from = c(a$from, b$from), to = c(a$to, b$to), n = c(a$n, b$n)))
}

# `cells` (data frame), with each position replaced by its entry in `map`.
recode_cells <- function(cells, map) {
  sum_rows(list(from = map[cells$from], to = map[cells$to], n = cells$n))
}
