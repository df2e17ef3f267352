# Simulated patients like those of msm's `cav`, for the studies of fit_test().
# They are drawn in plain R, so they owe nothing to the package's simulators.

cav_rates <- rbind(
  c(0, 0.1279, 0, 0.0425), c(0.2251, 0, 0.3426, 0.0402),
  c(0, 0.1306, 0, 0.3065), 0
)

# The jumps of `n` patients from state 1 until they die, on a clock of their
# own.
cav_jumps <- function(n) {
  onward <- t(apply(cav_rates[1:3, ] / rowSums(cav_rates)[1:3], 1L, cumsum))
  jumps <- list(data.table::data.table(id = seq_len(n), clock = 0, state = 1L))
  alive <- function(rows) rows[which(rows$state < 4L), ]
  while (nrow(living <- alive(jumps[[length(jumps)]])) > 0L) {
    size <- nrow(living)
    living$clock <- living$clock + rexp(size, rowSums(cav_rates)[living$state])
    living$state <- 1L +
      as.integer(rowSums(runif(size) > onward[living$state, 1:3, drop = FALSE]))
    jumps[[length(jumps) + 1L]] <- living
  }
  data.table::rbindlist(jumps)
}

# A table of `n` patients, seen about every one or two years for up to 2 to 14
# years. Their rates grow by the factor `growth` a year, and each has a
# log-normal speed with the standard deviation `frailty`. `dated` are the states
# whose entry has a row at its exact time.
cav_like <- function(n, growth = 1, frailty = 0, dated = 4L) {
  jumps <- cav_jumps(n)
  jumps$years <- jumps$clock / exp(rnorm(n, 0, frailty))[jumps$id]
  if (growth != 1) jumps$years <- log1p(jumps$years * log(growth)) / log(growth)
  lags <- matrix(sample(1:2, 14 * n, TRUE) * exp(rnorm(14 * n, 0, 0.1)), n)
  times <- cbind(0, lags %*% upper.tri(diag(14), TRUE))
  planned <- times <= pmax(runif(n, 2, 14), times[, 2L])
  visits <- list(id = row(times)[planned], years = times[planned])
  end <- times[cbind(seq_len(n), rowSums(planned))]
  rows <- jumps[visits, on = c("id", "years"), roll = TRUE]
  kept <- jumps$state %in% dated & jumps$clock > 0 & jumps$years < end[jumps$id]
  rows <- rbind(rows, jumps[kept])
  rows <- as.data.frame(rows)[c("id", "years", "state")]
  rows <- rows[order(rows$id, rows$years), ]
  rows[c(TRUE, rows$state[-nrow(rows)] < 4L | diff(rows$id) != 0), ]
}

fit_cav <- function(rows, timed = 4, ...) {
  suppressWarnings(suppressMessages(ergodic::fit_chain(rows,
    id = "id", time = "years", state = "state", continuous = TRUE,
    allowed = cav_rates > 0, timed = timed, ...
  )))
}

# Starting at the true rates, and without standard errors, only saves time.
fit_msm <- function(rows) {
  do.call(msm::msm, list(state ~ years,
    subject = rows$id, data = rows, qmatrix = cav_rates, deathexact = 4,
    hessian = FALSE, control = list(fnscale = 100, reltol = 1e-6)
  ))
}
