three_states <- rbind(c(0.5, 0.3, 0.2), c(0.1, 0.6, 0.3), c(0.4, 0.1, 0.5))

lazy_ring <- function(d) {
  step <- diag(d)[c(2:d, 1), ]
  diag(d) / 2 + (step + t(step)) / 4
}

g_test <- function(x, reference, ...) {
  suppressWarnings(identity_test(x, reference, "g", asymptotic = TRUE, ...))
}

# G by its definition, from a matrix of counts.
g_by_hand <- function(counts, p) {
  expected <- rowSums(counts) * p
  2 * sum((counts * log(counts / expected))[counts > 0])
}

count_by_hand <- function(path, d) {
  size <- length(path)
  unname(unclass(table(factor(path[-size], 1:d), factor(path[-1], 1:d)))) + 0
}

# Every path of `size` states from `start`, and its probability under `p`.
all_paths <- function(p, start, size) {
  paths <- cbind(start, as.matrix(
    expand.grid(rep(list(seq_len(nrow(p))), size - 1))
  ))
  chance <- 1
  for (at in seq_len(size - 1)) chance <- chance * p[paths[, at + 0:1]]
  list(paths = unname(paths[chance > 0, ]), chance = chance[chance > 0])
}

# The p-values of `runs` data sets from `draw()`.
p_values <- function(draw, reference, runs = level_runs, ...) {
  vapply(seq_len(runs), function(run) {
    identity_test(draw(), reference,
      replicates = 19, alpha = 0.2, threads = 1, ...
    )$p.value
  }, 0)
}

# The share of them that reject at 0.2.
rejections <- function(...) mean(p_values(...) <= 0.2)

# The chance that G reaches that of `path`, over all paths that start as it
# does and are missing where it is.
exact_p <- function(path, p) {
  every <- all_paths(p, path[1], length(path))
  every$paths[, is.na(path)] <- NA
  g <- function(path) g_by_hand(count_by_hand(path, nrow(p)), p)
  sum(every$chance[apply(every$paths, 1, g) >= g(path) - 1e-9])
}
