# Regressions: the coverage of their intervals, the level of fit_test(), and the
# bias of holding age still between visits.

source("tools/bench/study.R")

# 300 patients. Age multiplies the rates of death, and treatment that of
# illness.
effects <- c(age = 0.07, treated = -0.5)
patient_rates <- function(now, age, treated) {
  rates <- pmax(health_rates[now, , drop = FALSE], 0)
  rates[, 3L] <- rates[, 3L] * exp(effects[["age"]] * (age - 60))
  rates[, 2L] <- rates[, 2L] * exp(effects[["treated"]] * treated)
  rates
}
patients <- function(n = 300, visits = visit_times(n, 6), timed = "dead",
                     scale = 1) {
  born <- stats::runif(n, 45, 65)
  end <- max(visits$time)
  log <- draw_jumps(n, end,
    most = scale * sum(patient_rates(2, 65 + end, 0)),
    \(id, now, time) scale * patient_rates(now, born[id] + time, id %% 2)
  )
  x <- observe(log, visits, timed)
  x$age <- born[x$id] + x$time
  replace(x, "treated", x$id %% 2)
}
fit_patients <- function(x, timed = "dead") {
  fit_chain(x,
    states = health_states, continuous = TRUE, timed = timed,
    formula = ~ I(age - 60) + treated
  )
}

# The chance that a treated patient who is well at 55 dies within five years.
true_death <- local({
  chances <- c(1, 0, 0)
  for (age in 55 + (1:500 - 0.5) / 100) {
    rates <- patient_rates(1:3, age, 1)
    chances <- chances %*% exponential(rates - diag(rowSums(rates)), 0.01)
  }
  chances[3L]
})
coefficients <- c(rbind(
  log(health_rates[cbind(c(1, 1, 2, 2), c(2, 3, 1, 3))]),
  c(0, 1, 0, 1) * effects[["age"]], c(1, 0, 0, 0) * effects[["treated"]]
))
study("Coverage, rates by age and treatment", {
  fit <- fit_patients(patients())
  dead <- predict(
    fit, "well", times = 5, at = list(age = 55, treated = 1), draws = 199
  )
  c(
    coefficients = mean(holds(confint(fit), coefficients)),
    forecast = holds(dead, true_death)[3L]
  )
})
study("Level of fit_test(), rates", rejects(fit_test, fit_patients(patients())))

# The odds of every move rise with a score.
scored_rows <- function(now, score) {
  rows <- health_steps[now, , drop = FALSE]
  proportions(rows * exp(0.4 * score * (col(rows) != now)), 1L)
}
fit_scored <- function(n = 300) {
  score <- stats::rnorm(n)
  x <- end_at(draw_panel(n, 6, \(now, wave) scored_rows(now, score)))
  fit_chain(
    replace(x, "score", score[x$id]), states = health_states, formula = ~score
  )
}
odds <- health_steps / diag(health_steps)
logits <- c(rbind(log(odds[cbind(c(1, 1, 2, 2), c(2, 3, 1, 3))]), 0.4))
five_steps <- Reduce(`%*%`, rep(list(scored_rows(1:3, 1)), 5L))
study("Coverage, odds by a score", {
  fit <- fit_scored()
  dead <- predict(fit, "well", times = 5, at = list(score = 1), draws = 199)
  c(
    coefficients = mean(holds(confint(fit), logits)),
    forecast = holds(dead, five_steps[1L, 3L])[3L]
  )
})
study("Level of fit_test(), odds", rejects(fit_test, fit_scored()))

# Visits ten years apart, with the errors of the log rate of death from well at
# 60 and of the effect of age on it. Run this with about 100 runs.
study("Bias with visits ten years apart", {
  x <- patients(1000, visit_times(1000, 4, 10, 10), scale = 0.2)
  x$code <- match(x$state, health_states)
  x$older <- x$age - 60
  peer <- do.call(msm::msm, list(
    code ~ time, x$id, x, unname(0.2 * health_rates),
    covariates = ~ older + treated, deathexact = 3, center = FALSE,
    hessian = FALSE, control = list(fnscale = 4000)
  ))
  truth <- c(rate = log(0.2 * health_rates[1L, 3L]), age = effects[["age"]])
  ours <- unname(coef(fit_patients(x))[4:5]) - truth
  c(
    ours = ours, squared = ours^2,
    msm = unname(peer$estimates[c(2L, 6L)]) - truth
  )
})
