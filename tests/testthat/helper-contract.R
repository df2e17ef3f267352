# The kinds of model and the ways of recording in the contract table. Each kind
# has its truth in plain R, which shares no code with the package.

# A truth has `moves(time, age)`: chances, or if it is `continuous` rates, which
# change only at whole times. Its true states show as the rows of `emission`,
# and begin as the row of `starts` for a unit's first state.
new_truth <- function(moves, continuous = FALSE, emission = diag(3),
                      starts = diag(3), order = 1) {
  list(
    moves = if (is.function(moves)) moves else \(time, age) moves,
    continuous = continuous, emission = emission, starts = starts, order = order
  )
}

# `x` (chances or rates of health) with every move `by` times as common.
sped_up <- function(x, by) {
  moves <- x * by
  diag(moves) <- diag(moves) + rowSums(x) - rowSums(moves)
  moves
}

# The chances of `truth` from the time `from` to `to`, for a unit of this `age`
# at time 0. With `still`, only those of staying put throughout.
true_chances <- function(truth, from, to, age = 60, still = FALSE) {
  ends <- sort(unique(c(from, to, seq(0, to)[seq(0, to) > from])))
  chances <- diag(nrow(truth$emission))
  for (i in seq_along(ends)[-1L]) {
    time <- floor(ends[i - 1L])
    moves <- truth$moves(time, age + time)
    if (still) moves <- diag(diag(moves))
    if (truth$continuous) moves <- exponential(moves, ends[i] - ends[i - 1L])
    chances <- chances %*% moves
  }
  chances
}

# The chance that a unit which begins well is alive at each of `times`.
true_survival <- function(truth, times) {
  belief <- truth$starts[1L, ]
  vapply(seq_along(times), function(i) {
    belief <<- belief %*% true_chances(truth, c(0, times)[i], times[i])
    1 - sum(belief * truth$emission[, 3L])
  }, 0)
}

# The log-likelihood of the `rows` of one unit, whose entries to `timed` are
# dated. Its first state is given, unless the truth `draws_first`.
true_log_likelihood <- function(rows, truth, timed = NULL) {
  rows <- rows[rows$time >= 0, ]
  all_dated <- isTRUE(timed)
  evidence <- function(state) {
    open <- if (is.null(timed)) 1:3 else 1:2
    open <- switch(
      paste(state), alive = 1:2, "NA" = open, health_states == state
    )
    rowSums(truth$emission[, open, drop = FALSE])
  }
  belief <- if (isTRUE(truth$draws_first)) {
    colMeans(truth$starts[1:2, ]) * evidence(rows$state[1L])
  } else {
    truth$starts[match(rows$state[1L], health_states), ]
  }
  for (i in seq_len(nrow(rows))[-1L]) {
    time <- rows$time[i]
    belief <- belief %*%
      true_chances(truth, rows$time[i - 1L], time, rows$age[1L], all_dated)
    if (truth$continuous && (all_dated || rows$state[i] %in% timed) &&
      rows$state[i] != rows$state[i - 1L]) {
      rates <- truth$moves(floor(time), rows$age[1L] + floor(time))
      belief <- belief %*% (rates - diag(diag(rates)))
    }
    belief <- c(belief) * evidence(rows$state[i])
  }
  log(sum(belief))
}

# The true states of `n` units under `truth`, as a log of their jumps or steps.
true_paths <- function(truth, n, end) {
  size <- nrow(truth$emission)
  start <- draw_columns(truth$starts[sample(2L, n, TRUE), ])
  rows <- function(id, now, time) {
    time <- rep_len(floor(time), length(id))
    chances <- matrix(0, length(id), size)
    for (own in split(seq_along(id), as.integer(2 * time + id %% 2))) {
      at <- time[own[1L]]
      chances[own, ] <- truth$moves(at, first_age(id[own[1L]]) + at)[now[own], ]
    }
    chances
  }
  if (truth$continuous) {
    return(draw_jumps(n, end, rows, seq_len(size), start, most = 2))
  }
  steps <- \(now, wave) rows(seq_len(n), now, wave - 1)
  log <- draw_panel(n, end + 1, steps, seq_len(size), start)
  replace(log, "time", log$time - 1)
}

first_age <- function(id) 60 + 5 * (id %% 2)

recordings <- c(
  "whole", "stopped", "gaps", "timed", "censored", "weights", "counts",
  "visits",
  "dated"
)

# The arguments that give `n` units of `truth` as one of the `recordings`.
draw_recorded <- function(truth, recording, n = 300, waves = 5) {
  log <- true_paths(truth, n, 2 * waves)
  dead <- which(truth$emission[, 3L] == 1)
  irregular <- recording %in% c("visits", "dated") ||
    recording == "timed" && truth$continuous
  visits <- visit_times(n, waves, 1 - irregular / 2, 1 + irregular)
  rows <- switch(if (truth$continuous) recording else "",
    timed = observe(log, visits, dead, exit = dead),
    dated = observe(
      log, visit_times(n, 2, waves, waves), log$state, exit = dead
    ),
    observe(log, visits, exit = if (recording == "stopped") dead)
  )
  rows$state <- health_states[draw_columns(truth$emission[rows$state, ])]
  if (recording == "gaps") rows <- blur(rows, 0.15, health_states)
  if (recording == "timed" && !truth$continuous) rows <- blur(rows, 0.2)
  if (recording == "censored") rows <- blur(rows, 0.2, label = "alive")
  if (truth$order > 1) {
    rows <- by_time(rbind(replace(rows[rows$time == 0, ], "time", -1), rows))
  }
  rows$age <- first_age(rows$id) + rows$time
  rows$w <- 1 + rows$id %% 3
  reading <- list(x = rows, states = health_states, covariates = "age")
  c(reading, switch(recording,
    timed = list(timed = "dead"), dated = list(timed = TRUE),
    censored = list(censored = list(alive = c("well", "ill"))),
    weights = list(weight = "w")
  ))
}

# `data` (from draw_recorded()) as one object: paths, or their counts.
as_recorded <- function(data, recording) {
  paths <- quiet(do.call(trajectories, data))
  if (recording == "counts") transition_counts(paths) else paths
}

# Each kind: its `truth`, the `model` itself, and the keys `at` which forecasts
# begin. Estimates rest on `n` units, and know how they were `fitted`.
contract_kinds <- function(n = 4000) {
  kind <- function(truth, model, at = NULL) {
    function() list(truth = truth, model = model, at = at)
  }
  estimate <- function(truth, recording, ..., then = identity, shown = truth,
                       at = NULL, fit = fit_chain) {
    fitted <- \(x) suppressWarnings(quiet(fit(x, ..., absorbing = "dead")))
    function() {
      x <- as_recorded(draw_recorded(truth, recording, n), recording)
      list(
        truth = shown, model = then(fitted(x)), at = at,
        fitted = if (identical(then, identity)) fitted
      )
    }
  }
  steps <- new_truth(health_steps)
  rates <- new_truth(health_rates, TRUE)
  by_time <- \(x) \(time, age) sped_up(x, 1 + (time >= 2))
  by_age <- \(x) \(time, age) sped_up(x, 1 + min(floor(age) - 60, 10) / 8)
  # Those who were ill a step ago move twice as often.
  relapses <- rbind(health_steps, sped_up(health_steps, 2), health_steps)
  histories <- matrix(0, 9, 9)
  histories[cbind(1:9, rep(0:2 * 3, 9) + rep(1:3, each = 9))] <- relapses
  latest <- rbind(diag(3), diag(3), diag(3))
  at_63 <- \(x) \(time, age) sped_up(x, 1 + (age >= 63))
  errs <- labelled(rbind(c(0.9, 0.1, 0), c(0.15, 0.85, 0), c(0, 0, 1)))
  misread <- function(x, continuous) {
    c(new_truth(x, continuous, errs), draws_first = TRUE)
  }
  classes <- function(x, continuous) {
    moves <- diag(1:0) %x% sped_up(x, 0.3) + diag(0:1) %x% sped_up(x, 2)
    new_truth(moves, continuous, latest[1:6, ], t(c(0.6, 0.4)) %x% diag(3))
  }
  both <- \(make, x) lapply(c(0.3, 2), \(by) make(sped_up(x, by)))
  even <- c(0.5, 0.5, 0)
  list(
    chain = kind(steps, markov_chain(health_steps)),
    second_order = kind(
      new_truth(histories, FALSE, latest, diag(9)[c(1, 5, 9), ], order = 2),
      higher_order_chain(
        aperm(array(relapses, c(3, 3, 3)), c(2, 1, 3)), health_states
      )
    ),
    by_time = kind(
      new_truth(by_time(health_steps)),
      varying_chain(\(time) by_time(health_steps)(time), "time"), list(time = 0)
    ),
    by_age = kind(
      new_truth(by_age(health_steps)),
      varying_chain(
        \(age) by_age(health_steps)(0, age), "age", running = "age"
      ),
      list(age = 60)
    ),
    rates = kind(rates, continuous_chain(health_rates)),
    rates_by_age = kind(
      new_truth(by_age(health_rates), TRUE),
      varying_chain(\(age) continuous_chain(
        by_age(health_rates)(0, age)
      ), "age",
        running = "age", breaks = 61:70
      ), list(age = 60)
    ),
    fit = estimate(steps, "whole"),
    weighted_fit = estimate(steps, "weights"),
    fit_across_gaps = estimate(steps, "timed", across_gaps = TRUE),
    fit_of_rates = estimate(rates, "visits", continuous = TRUE),
    fit_squared = estimate(steps, "whole",
      then = \(fit) fit^2, shown = new_truth(health_steps %*% health_steps)
    ),
    regression = estimate(new_truth(at_63(health_steps)), "whole",
      formula = ~ I(age >= 63), running = "age", at = list(age = 60)
    ),
    regression_of_rates = estimate(new_truth(
      at_63(health_rates), TRUE
    ), "visits",
      formula = ~ I(age >= 63), running = "age", breaks = 63, continuous = TRUE,
      at = list(age = 60)
    ),
    hidden = kind(
      misread(health_steps, FALSE), hidden_chain(health_steps, errs, even)
    ),
    hidden_rates = kind(
      misread(health_rates, TRUE),
      hidden_chain(continuous_chain(health_rates), errs, even)
    ),
    mixture = kind(
      classes(health_steps, FALSE),
      chain_mixture(both(markov_chain, health_steps), c(0.6, 0.4))
    ),
    mixture_of_rates = kind(
      classes(health_rates, TRUE),
      chain_mixture(both(continuous_chain, health_rates), c(0.6, 0.4))
    ),
    hidden_fit = estimate(misread(health_steps, FALSE), "whole",
      emission = errs > 0, fit = fit_hidden, starts = 1
    ),
    mixture_fit = estimate(classes(health_steps, FALSE), "whole",
      k = 2, fit = fit_mixture, starts = 2
    ),
    published = estimate(steps, "whole", then = function(fit) {
      totals <- rowSums(as.matrix(fit$counts))
      markov_chain(as.matrix(fit), n = replace(totals, 3, NA))
    })
  )
}
