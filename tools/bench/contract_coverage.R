# The coverage of 95% intervals, and how often a recording is questioned.

source("tools/bench/study.R")

steps <- new_truth(health_steps)
rates <- new_truth(health_rates, TRUE)

# Do the intervals of `fit` hold the moves of `truth`, on average, and its
# chance of death within five years?
covers <- function(fit, truth, moves = truth$moves(0, 60)) {
  limits <- confint(fit, c("well", "ill"))
  dead <- predict(fit, "well", times = 5, draws = 199)
  c(
    moves = mean(holds(limits, moves[cbind(limits$from, limits$to)])),
    forecast = holds(dead, 1 - true_survival(truth, 5))[3L]
  )
}
for (recording in c("timed", "censored", "weights")) {
  study(paste("A chain,", recording), {
    covers(fit_chain(recorded(steps, recording), absorbing = "dead"), steps)
  })
}
for (recording in c("timed", "dated", "censored")) {
  study(paste("Rates,", recording), {
    x <- recorded(rates, recording)
    covers(fit_chain(x, continuous = TRUE, absorbing = "dead"), rates)
  })
}
study("A shock of 0.1: 2,000 units, ten years", {
  x <- draw_panel(2000, 11, shocked_rows(health_steps, 0.1, 10))
  covers(fit_chain(x, states = health_states, absorbing = "dead"), steps)
})

two <- c("a", "b")
sticky <- labelled(rbind(c(0.98, 0.02), c(0.03, 0.97)), two)
study("Pairs 20 steps apart on a sticky chain", {
  stays <- 1 + stats::rgeom(200, c(0.02, 0.03))
  limits <- confint(fit_chain(rep(rep(two, 100), stays)[1:3000], lag = 20))
  truth <- Reduce(`%*%`, rep(list(sticky), 20))
  c(moves = mean(holds(limits, truth[cbind(limits$from, limits$to)])))
})
study("Three in ten never move", {
  stays <- stats::runif(300) < 0.3
  x <- draw_panel(300, 10, states = two, function(now, wave) {
    cbind(now == 1, now == 2) * (0.2 + 0.8 * stays) + 0.4 * !stays
  })
  c(moves = mean(holds(confint(fit_chain(x)), c(0.72, 0.28, 0.28, 0.72))))
})

# Each of these is misread unless it is asked about.
fitted <- function(x, ...) c(answered = is.list(fit_chain(x, ...)))
visits <- function(...) observe(draw_jumps(300, 8), visit_times(300, 5), ...)
study("Contradicted: every move dated, as visits", {
  fitted(draw_recorded(rates, "dated")$x, continuous = TRUE)
})
study("Contradicted: dated deaths, as visits", {
  fitted(visits("dead"), continuous = TRUE)
})
study("Contradicted: visits, as dated moves", {
  fitted(visits(), continuous = TRUE, timed = TRUE)
})
study("Contradicted: a log without closing rows", {
  fitted(draw_jumps(300, 5), continuous = TRUE, timed = TRUE)
})
study("Contradicted: deaths known after the last visit", {
  fitted(visits("dead", until = 8), continuous = TRUE, timed = "dead")
})
study("Contradicted: only the living miss waves", {
  fitted(end_at(blur(draw_panel(1000, 8), 0.2)))
})
study("Contradicted: irregular visits, as steps", {
  fitted(observe(draw_jumps(300, 15), visit_times(300, 6, 0.5, 2.5)))
})
