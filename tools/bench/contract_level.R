# False rejections at 5% of a true model, by kind of model and way of recording.

source("tools/bench/study.R")

kinds <- contract_kinds(150)
steps <- new_truth(health_steps)
rates <- new_truth(health_rates, TRUE)
illness <- continuous_chain(health_rates)
against <- function(...) rejects(identity_test, ...)

cells <- list(
  chain = c("stopped", "gaps", "timed", "censored", "weights"),
  second_order = c("timed", "censored"), by_age = c("stopped", "weights"),
  rates = c("visits", "stopped", "timed", "dated", "censored"),
  rates_by_age = c("timed", "dated"), fit = "weights", weighted_fit = "whole",
  fit_across_gaps = "timed", fit_of_rates = "visits", fit_squared = "whole",
  published = "whole", regression = "censored"
)
for (name in names(cells)) {
  for (recording in cells[[name]]) {
    study(paste0("identity_test: ", name, ", ", recording), {
      kind <- kinds[[name]]()
      against(recorded(kind$truth, recording), kind$model)
    })
  }
}

deaths <- function(n = 150, ...) {
  observe(draw_jumps(n, 8), visit_times(n, 5), "dead", ...)
}
study("identity_test: a fit that remembers `timed`", {
  against(deaths(), fit_chain(deaths(), continuous = TRUE, timed = "dead"))
})
study("identity_test: a fit of msm with dated deaths", {
  numbered <- \(x) replace(x, "state", match(x$state, health_states))
  x <- numbered(deaths(80))
  against(numbered(deaths(80)), do.call(msm::msm, list(
    state ~ time, x$id, x, unname(health_rates), deathexact = 3
  )))
})
study("identity_test: deaths known after the last visit", {
  against(deaths(until = 8), illness, timed = "dead", until = 8)
})
study("identity_test: a yearly snapshot of a log to March", {
  log <- draw_jumps(150, 4.2)
  log$time <- as.Date("2000-12-31") + ceiling(365.25 * log$time)
  log <- log[!duplicated(log[c("id", "time")], fromLast = TRUE), ]
  against(log, exponential(health_rates), every = "year", absorbing = "dead")
})

jumping <- function(time) sped_up(health_rates, 0.3 + 2 * (time >= 2.5))
stepped <- varying_chain(\(time) continuous_chain(jumping(time)), "time",
  breaks = 2.5
)
study("identity_test: rates that jump between visits", {
  log <- draw_jumps(150, 8, most = 1, function(id, now, time) {
    health_rates[now, , drop = FALSE] * (0.3 + 2 * (time >= 2.5))
  })
  against(observe(log, visit_times(150, 5), exit = NULL), stepped)
})
life <- c("alive", "dead")
hazard <- function(age) 0.02 * exp(0.1 * (age - 60))
gompertz <- varying_chain(running = "age", by = "age", function(age) {
  continuous_chain(labelled(rbind(c(-1, 1), 0) * hazard(age), life))
})
study("identity_test: Gompertz's rates by age", {
  log <- draw_jumps(150, 8, start = 1, states = life, most = 0.1,
    rates = \(id, now, time) cbind(0, (now == 1) * hazard(first_age(id) + time))
  )
  x <- observe(log, visit_times(150, 3, 2, 4), exit = NULL)
  against(transform(x, age = first_age(id) + time), gompertz)
})

# Three in ten never move, and the rest keep the even shares in which all start.
sticky <- function(n, waves = 6) {
  stays <- stats::runif(n) < 0.3
  draw_panel(n, waves, states = c("a", "b"), function(now, wave) {
    cbind(now == 1, now == 2) * (0.2 + 0.8 * stays) + 0.4 * !stays
  })
}
study("identity_test: a fit, and paths that differ", {
  against(sticky(200), fit_chain(sticky(200)), paths_differ = TRUE)
})
weigh <- function(x) transform(x, w = stats::rlnorm(max(id), sdlog = 0.7)[id])
rare <- labelled(rbind(c(0.97, 0.025, 0.005), c(0.1, 0.88, 0.02), c(0, 0, 1)))
study("identity_test: weights, and rare moves", {
  against(weigh(draw_panel(150, 5, rare)), rare, weight = "w")
})
study("homogeneity_test: two weighted fits", {
  fit <- \() fit_chain(weigh(sticky(150)), weight = "w")
  rejects(homogeneity_test, fit(), fit())
})
study("chain_monitor: dated deaths", {
  c(level = update(chain_monitor(illness, timed = "dead"), deaths())$alarm)
})

for (recording in c("stopped", "timed", "weights")) {
  study(paste("fit_test: a chain,", recording), {
    rejects(fit_test, fit_chain(recorded(steps, recording)))
  })
}
for (recording in c("stopped", "timed", "dated")) {
  study(paste("fit_test: rates,", recording), {
    rejects(fit_test, fit_chain(recorded(rates, recording), continuous = TRUE))
  })
}
study("fit_test: a coin, among units that differ", {
  speed <- sample(c(0.4, 2), 200, TRUE)
  log <- draw_jumps(200, 8, most = 1, function(id, now, time) {
    health_rates[now, , drop = FALSE] * speed[id]
  })
  x <- observe(log, visit_times(200, 5), "dead")
  x$coin <- sample(2, 200, TRUE)[x$id]
  fit <- fit_chain(x, continuous = TRUE, timed = "dead", covariates = "coin")
  rejects(fit_test, fit, "coin")
})
