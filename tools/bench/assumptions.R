# Level and power of the homogeneity and order tests, beside chi-square
# on the same data sets.
#
# Rscript tools/bench/assumptions.R [pattern] [level runs] [power runs] [draws]
#
# `pattern` picks designs by name. A level run has `draws` replicates, 39 unless
# told, which leaves an exact level at 0.05. A power run has 399.

library(ergodic)
options(ergodic.threads = 1L)
arguments <- commandArgs(trailingOnly = TRUE)
arguments <- replace(c(".", 1000L, 200L, 39L), seq_along(arguments), arguments)

set.seed(1)
random_rows <- function(size, shape = 2) {
  proportions(matrix(rgamma(size^2, shape), size), 1L)
}
dense <- random_rows(3L, 5)
five <- random_rows(5L)
thin <- random_rows(12L, 0.5)
sticky <- 0.95 * diag(4L) + 0.05 * random_rows(4L)
loans <- rbind(c(0.8, 0.15, 0.05), c(0.2, 0.65, 0.15), c(0, 0, 1))

# `rows` (matrix) with every other cell raised by the factor exp(`by`).
tilt <- function(rows, by) {
  proportions(rows * exp(by * (row(rows) + col(rows)) %% 2L), 1L)
}

# Paths of `lengths` (numeric) from uniform starts, as a list. `rows_at` is a
# function of the time, the states before and the states now, which gives a row
# for each path.
draw <- function(lengths, size, rows_at) {
  paths <- matrix(0L, length(lengths), max(lengths))
  paths[, 1L] <- sample.int(size, length(lengths), replace = TRUE)
  sums <- upper.tri(diag(size), diag = TRUE)
  for (time in seq_len(max(lengths) - 1L)) {
    rows <- rows_at(time, paths[, max(time - 1L, 1L)], paths[, time])
    paths[, time + 1L] <- 1L + rowSums(runif(length(lengths)) > rows %*% sums)
  }
  lapply(seq_along(lengths), function(i) paths[i, seq_len(lengths[i])])
}

# The same for a `chain`, from any of its states that is not absorbing.
walk <- function(chain, lengths) {
  starts <- chain$states[diag(chain$matrix) < 1]
  simulate(chain, length(lengths),
    length = lengths, start = sample(starts, length(lengths), replace = TRUE)
  )
}

# Each design is a function of the size of the departure, which gives the test
# as a function of the replicates. `by` is the departure for the power runs.
design <- function(by, make) list(by = by, make = make)

samples <- function(by, rows, first, second, as = identity) {
  chain <- markov_chain(rows)
  other <- markov_chain(tilt(rows, by))
  design(by, function(by) {
    x <- as(walk(chain, first()))
    y <- as(walk(if (by == 0) chain else other, second()))
    function(n) homogeneity_test(x, y, replicates = n)
  })
}

periods <- function(by, rows, lengths) {
  chain <- markov_chain(rows)
  design(by, function(by) {
    later <- tilt(rows, by)
    sizes <- lengths()
    x <- if (by == 0) {
      walk(chain, sizes)
    } else {
      draw(sizes, nrow(rows), function(time, before, now) {
        (if (time < max(sizes) / 2) rows else later)[now, , drop = FALSE]
      })
    }
    function(n) homogeneity_test(x, periods = 2, replicates = n)
  })
}

# The state before has the weight `by` in the distribution of the next.
memory <- function(by, rows, lengths, order = 1) {
  chain <- markov_chain(rows)
  design(by, function(by) {
    x <- if (by == 0) {
      walk(chain, lengths())
    } else {
      draw(lengths(), nrow(rows), function(time, before, now) {
        other <- if (order == 0) diag(nrow(rows))[now, ] else rows[before, ]
        (1 - by) * rows[now, , drop = FALSE] + by * other
      })
    }
    function(n) order_test(x, order, replicates = n)
  })
}

fixed <- function(length, n = 1L) function() rep(length, n)
ragged <- function(range, n) function() sample(range, n, replace = TRUE)
tabled <- function(paths) as.matrix(transition_counts(paths))
stopped <- function(paths) {
  path <- rep.int(seq_along(paths$lengths), paths$lengths)
  kept <- paths$codes != 3L | !duplicated(path * (paths$codes == 3L))
  trajectories(unname(split(paths$codes[kept], path[kept])))
}

designs <- list(
  "paths: dense" = samples(0.45, dense, fixed(400), fixed(400)),
  "paths: sticky" = samples(0.9, sticky, fixed(500), fixed(500)),
  "paths: thin" = samples(1.2, thin, fixed(150), fixed(150)),
  "paths: unequal" = samples(0.7, dense, fixed(80), fixed(1200)),
  "paths: three each" = samples(0.6, five, fixed(150, 3), fixed(150, 3)),
  "paths: long" = samples(0.07, dense, fixed(2e4), fixed(2e4)),
  "panels: balanced" = samples(0.35, five, fixed(8, 150), fixed(8, 150)),
  "panels: sticky" = samples(0.7, sticky, fixed(20, 50), fixed(20, 50)),
  "panels: ragged" = samples(0.4, five, ragged(2:20, 100), ragged(2:40, 60)),
  "panels: two lengths" = samples(0.4, five, fixed(5, 200), fixed(20, 50)),
  "panels: few paths" = samples(0.4, five, fixed(80, 15), fixed(80, 15)),
  "panels: absorbed" =
    samples(0.3, loans, fixed(8, 150), fixed(8, 150), stopped),
  "counts: sticky" = samples(0.9, sticky, fixed(500), fixed(500), tabled),
  "counts: thin" = samples(1.2, thin, fixed(150), fixed(150), tabled),
  "counts: panels" = samples(0.35, five, fixed(8, 150), fixed(8, 150), tabled),
  "periods: dense" = periods(0.45, dense, fixed(800)),
  "periods: sticky" = periods(0.9, sticky, fixed(1000)),
  "periods: short panel" = periods(0.4, five, fixed(5, 400)),
  "periods: sticky panel" = periods(0.9, sticky, fixed(21, 50)),
  "periods: long panel" = periods(0.5, five, fixed(121, 10)),
  "order: dense" = memory(0.45, dense, fixed(800)),
  "order: sticky" = memory(0.04, sticky, fixed(800)),
  "order: thin" = memory(0.5, thin, fixed(300)),
  "order: short panel" = memory(0.45, dense, fixed(4, 400)),
  "order: unequal" = memory(0.45, dense, ragged(3:60, 25)),
  "order: five paths" = memory(0.45, dense, fixed(160, 5)),
  "order: zero" = memory(0.1, dense[c(1L, 1L, 1L), ], fixed(400), order = 0),
  "panels: absorbed, ragged" =
    samples(0.5, loans, ragged(2:15, 300), ragged(2:15, 40), stopped),
  "panels: absorbed, unequal" =
    samples(0.4, loans, ragged(2:15, 150), ragged(2:9, 150), stopped)
)

# Whether the test and the chi-square test reject, in each of `runs` data sets.
rejections <- function(make, by, runs, replicates) {
  replicate(runs, {
    test <- suppressMessages(make(by)(replicates))
    c(
      test$p.value <= 0.05,
      pchisq(test$statistic, test$parameter, lower.tail = FALSE) <= 0.05,
      test$exact
    )
  })
}

runs <- as.integer(arguments[2:4])
cat(sprintf(
  "Standard errors: level %.4f, power at most %.3f\n",
  sqrt(0.05 * 0.95 / runs[1L]), sqrt(0.25 / runs[2L])
))
for (name in grep(arguments[1L], names(designs), value = TRUE)) {
  set.seed(match(name, names(designs)))
  make <- designs[[name]]$make
  level <- rowMeans(rejections(make, 0, runs[1L], runs[3L]))
  power <- rejections(make, designs[[name]]$by, runs[2L], 399L)
  cat(sprintf(
    "%-26s level %.3f (%.3f)  power %.2f (%.2f, error of the gap %.3f)  %s\n",
    name, level[1L], level[2L], mean(power[1L, ]), mean(power[2L, ]),
    sd(power[1L, ] - power[2L, ]) / sqrt(runs[2L]),
    if (level[3L] == 1) "exact" else "approximate"
  ))
}
