# A simulator of chains and of ways to record them. It shares no code with the
# package, and the scripts in tools/bench use it too.

health_states <- c("well", "ill", "dead")

labelled <- function(x, states = health_states) {
  structure(x, dimnames = list(states, states))
}

health_steps <- labelled(
  rbind(c(0.85, 0.1, 0.05), c(0.2, 0.65, 0.15), c(0, 0, 1))
)
health_rates <- labelled(rbind(c(-0.3, 0.25, 0.05), c(0.2, -0.4, 0.2), 0))

# One state for each row of `chances`.
draw_columns <- function(chances) {
  sums <- chances %*% upper.tri(diag(ncol(chances)), diag = TRUE)
  1L + rowSums(stats::runif(nrow(chances)) * sums[, ncol(sums)] > sums)
}

# A long table of `n` units over `waves`. `chain` is a matrix, or a function of
# the units' states and the wave that gives their rows.
draw_panel <- function(n, waves, chain = health_steps, states = health_states,
                       start = sample(2L, n, TRUE)) {
  rows <- if (is.function(chain)) {
    chain
  } else {
    \(now, wave) chain[now, , drop = FALSE]
  }
  codes <- matrix(start, n, waves)
  for (wave in seq_len(waves - 1L)) {
    codes[, wave + 1L] <- draw_columns(rows(codes[, wave], wave))
  }
  data.frame(
    id = rep(seq_len(n), each = waves), time = seq_len(waves),
    state = states[t(codes)]
  )
}

# A log of every jump of `n` units from time 0 to `end`, each with a first row.
# `rates` is a matrix, or a function of the units, their states and their times
# that gives their rows, none of which sums to more than `most`.
draw_jumps <- function(n, end, rates = health_rates, states = health_states,
                       start = sample(2L, n, TRUE), most = max(-diag(rates))) {
  rows <- if (is.function(rates)) {
    rates
  } else {
    \(id, now, time) rates[now, , drop = FALSE]
  }
  log <- list(data.frame(id = seq_len(n), time = 0, state = start))
  id <- seq_len(n)
  time <- numeric(n)
  now <- rep_len(start, n)
  repeat {
    time[id] <- time[id] + stats::rexp(length(id), most)
    id <- id[time[id] < rep_len(end, n)[id]]
    if (length(id) == 0L) break
    chances <- pmax(rows(id, now[id], time[id]), 0) / most
    stay <- cbind(seq_along(id), now[id])
    chances[stay] <- 0
    chances[stay] <- 1 - rowSums(chances)
    to <- draw_columns(chances)
    moved <- id[to != now[id]]
    now[id] <- to
    log <- c(
      log, list(data.frame(id = moved, time = time[moved], state = now[moved]))
    )
  }
  log <- do.call(rbind, log)
  log$state <- states[log$state]
  by_time(log)
}

by_time <- function(rows) {
  rows <- rows[order(rows$id, rows$time), ]
  rownames(rows) <- NULL
  rows
}

# The `id` and `time` of `visits` visits to each of `n` units, from time 0 and
# with waits between `least` and `most`.
visit_times <- function(n, visits, least = 0.5, most = 1.5) {
  waits <- matrix(stats::runif(n * visits, least, most), visits)
  waits[1L, ] <- 0
  data.frame(
    id = rep(seq_len(n), each = visits), time = c(apply(waits, 2L, cumsum))
  )
}

# What `visits` find of the `log`. Entries to `timed` have rows of their own, up
# to `until` or else the last visit. A record ends at its first `exit`.
observe <- function(log, visits, timed = NULL, until = NULL, exit = "dead") {
  span <- max(log$time, visits$time) + 1
  visits$state <- log$state[findInterval(
    visits$id * span + visits$time, log$id * span + log$time
  )]
  until <- until %||% c(tapply(visits$time, visits$id, max))[log$id]
  dated <- log$time > 0 & log$state %in% timed & log$time <= until
  end_at(by_time(rbind(visits, log[dated, ])), exit)
}

# `rows` up to each unit's first `exit`.
end_at <- function(rows, exit = "dead") {
  gone <- rows$state %in% exit
  before <- cumsum(gone) - gone
  rows[before == before[match(rows$id, rows$id)], ]
}

# `rows` in which this `share` of those in `states`, after the first of each
# unit, show `label` instead.
blur <- function(rows, share, states = c("well", "ill"), label = NA) {
  hidden <- duplicated(rows$id) & rows$state %in% states &
    stats::runif(nrow(rows)) < share
  rows$state[hidden] <- label
  rows
}

# Rows of `chain` under a normal shock that the units of each of `waves` share,
# with this `correlation`, for draw_panel().
shocked_rows <- function(chain, correlation, waves) {
  shocks <- stats::rnorm(waves)
  limits <- stats::qnorm(pmin(t(apply(chain, 1L, cumsum)), 1))
  function(now, wave) {
    below <- stats::pnorm(
      (limits - sqrt(correlation) * shocks[wave]) / sqrt(1 - correlation)
    )
    (below - cbind(0, below[, -ncol(below)]))[now, , drop = FALSE]
  }
}

# exp(`rates` * `time`), by its eigenvectors.
exponential <- function(rates, time = 1) {
  parts <- eigen(rates)
  structure(dimnames = dimnames(rates), Re(
    parts$vectors %*% (exp(parts$values * time) * solve(parts$vectors))
  ))
}

`%||%` <- rlang::`%||%` # nolint: object_name_linter.

# `call` without its messages.
quiet <- function(call) suppressMessages(call)
