# Hidden chains and mixtures: the level and the power of their tests.

source("tools/bench/study.R")

kinds <- contract_kinds()
cells <- list(
  hidden = c("whole", "gaps"), hidden_rates = c("visits", "timed"),
  mixture = c("whole", "stopped"), mixture_of_rates = c("visits", "dated")
)
for (name in names(cells)) {
  kind <- kinds[[name]]()
  for (recording in cells[[name]]) {
    study(paste0("identity_test: ", name, ", ", recording), {
      rejects(identity_test, recorded(kind$truth, recording), kind$model)
    })
  }
}

errs <- kinds$hidden()$model$emission > 0
fits <- list(
  hidden = \(x) fit_hidden(x, errs, starts = 1),
  hidden_rates = \(x) fit_hidden(x, errs, continuous = TRUE, starts = 1),
  mixture = \(x) fit_mixture(x, 2, starts = 2),
  mixture_of_rates = \(x) fit_mixture(x, 2, continuous = TRUE, starts = 2)
)
for (name in names(fits)) {
  truth <- kinds[[name]]()$truth
  recording <- if (truth$continuous) "timed" else "stopped"
  study(paste0("fit_test: ", name, ", ", recording), {
    fit <- fits[[name]](recorded(truth, recording))
    dead <- predict(fit, "well", times = 4, draws = 39)
    c(
      rejects(fit_test, fit),
      coverage = holds(dead, 1 - true_survival(truth, 4))[3L]
    )
  })
}

# Patients like those of cav, at nine visits. Run this with about 100 runs.
cav_rates <- rbind(
  c(-0.131, 0.09, 0, 0.041), c(0, -0.292, 0.259, 0.033), c(0, 0, -0.308, 0.308),
  0
)
misread <- rbind(
  c(0.973, 0.027, 0, 0), c(0.175, 0.762, 0.063, 0), c(0, 0.115, 0.885, 0),
  diag(4)[4, ]
)
# The visits of cav are 1.6 years apart on average.
for (gap in c(1, 1.6)) {
  study(paste("Power: speeds 0.5 and 2, 600 patients, a visit every", gap), {
    speed <- sample(c(0.5, 2), 600, TRUE)
    rates <- \(id, now, time) cav_rates[now, , drop = FALSE] * speed[id]
    log <- draw_jumps(600, 13 * gap, rates, 1:4, 1, 0.7)
    x <- observe(log, visit_times(600, 9, gap / 2, 1.5 * gap), exit = 4)
    later <- duplicated(x$id)
    x$state[later] <- draw_columns(misread[x$state[later], ])
    fit <- fit_hidden(x, misread > 0,
      continuous = TRUE, allowed = cav_rates > 0, true_start = TRUE, starts = 1
    )
    c(power = fit_test(fit, replicates = 39)$p.value <= 0.05)
  })
}
