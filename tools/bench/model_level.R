# False rejections at 5% by identity_test() against true models, with 19
# replicates, and the share of results that say "guaranteed".

source("tools/bench/level.R")
source("tests/testthat/helper-models.R")

set.seed(1)
listed <- function(model, values) {
  chains <- lapply(
    values, \(x) as.matrix(model, stats::setNames(list(x), model$by))
  )
  varying_chain(stats::setNames(chains, values), model$by)
}
by_age <- listed(health_by_age(), 50:85)
panel <- \(n) function() ageing_panel(by_age, n)
stopped <- \(n) function() until_death(ageing_panel(by_age, n))
with_missing <- function(draw, share) {
  function() {
    paths <- draw()
    paths$codes[stats::runif(length(paths$codes)) < share] <- NA
    paths
  }
}
level("By age, 300 people for 8 years", panel(300), by_age)
level("By age, thin: 15 people", panel(15), by_age)
level(
  "By age, stopped at death, with horizon", stopped(200), by_age, horizon = 8
)
level("By age, stopped at death, unequal follow-up", function() {
  sizes <- sample(2:10, 200, TRUE)
  until_death(simulate(by_age, 200, length = sizes, covariates = list(
    age = sequence(sizes, sample(50:70, 200, TRUE))
  )))
}, by_age)
level("By age, a fifth missing, across gaps", with_missing(panel(60), 0.2),
  by_age,
  across_gaps = TRUE
)

wave <- cos(2 * pi * 1:12 / 12)
by_month <- varying_chain(
  Map(two_states, 0.25 + 0.2 * wave, 0.5 - 0.3 * wave), "month"
)
months <- list(month = rep(1:12, each = 30, times = 2))
level("By month, one path of 720 days", function() {
  simulate(by_month, length = 720, covariates = months)
}, by_month)

rating <- function(stress) {
  jump <- outer(1:5, 1:6, \(from, to) to - from)
  weights <- ifelse(jump == 0, 3, 0.15^abs(jump) * ifelse(jump > 0, stress, 1))
  markov_chain(rbind(weights, 1:6 == 6), normalize = TRUE)
}
by_year <- varying_chain(lapply(stats::runif(6, 0.5, 3), rating))
loans <- function() simulate(by_year, 50, length = 7, start = rep(1:5, 10))
level("By year, thin: 50 loans in 5 grades", loans, by_year)
level("By year, from counts with strata", function() {
  transition_counts(loans(), by = "time")
}, by_year)

level("Order 2, one path of 200", function() {
  simulate(second_order, length = 200)
}, second_order)
third_order <- higher_order_chain(
  prop.table(array(stats::rgamma(256, 0.5), rep(4, 4)), 1:3)
)
level("Order 3 on 4 states, thin, with gaps", with_missing(function() {
  simulate(third_order, 5, length = 40)
}, 0.1), third_order)
plain <- rating(1)
level("A plain chain, across gaps", with_missing(function() {
  simulate(plain, 50, length = 8, start = rep(1:5, 10))
}, 0.3), plain, across_gaps = TRUE)

visits <- \(n) function() simulate(illness, n, times = random_visits(n))
level("Continuous, 100 people at irregular visits", visits(100), illness)
level("Continuous, thin: 10 people", visits(10), illness)
level("Continuous, stopped at death", \() until_death(visits(100)()), illness)

level("A fit by year to as many loans, thin", loans, function() {
  fit_chain(loans(), by = "time", absorbing = "6")
})
level("A fit of order 2 to a path as long", function() {
  simulate(second_order, length = 200)
}, \() fit_chain(simulate(second_order, length = 200), order = 2))

movers <- markov_chain(prop.table(0.3^abs(outer(1:5, 1:5, \(i, j) {
  pmin((i - j) %% 5, (j - i) %% 5)
})), 1L))
population <- 0.6 * as.matrix(movers) + diag(0.4, 5)
for (n in c(50, 600)) {
  level(paste("40% stayers,", n, "people"), \() with_stayers(n, movers),
    population,
    paths_differ = TRUE
  )
}
level("40% stayers, 600 people with survey weights", function() {
  with_stayers(600, movers, weights = stats::rlnorm(600, sdlog = 0.7))
}, population)

level("A fit of the rates to as many people", visits(100), function() {
  fit_chain(visits(100)(), continuous = TRUE, absorbing = "dead")
})

# The `times` of the jumps of one path of `illness` up to `end`, and its
# `codes`.
jumps <- function(end, generator = illness_rates) {
  times <- 0
  codes <- 1L
  repeat {
    rates <- generator[codes[length(codes)], ]
    time <- times[length(times)] + stats::rexp(1L) / max(abs(rates))
    if (time > end) {
      return(list(times = times, codes = codes))
    }
    times <- c(times, time)
    codes <- c(codes, sample.int(3L, 1L, prob = pmax(rates, 0)))
  }
}
# A table of people with the planned `visits`. Their jumps into `dated` states
# are dated exactly.
dated_rows <- function(visits, dated, states = illness$states) {
  rows <- lapply(visits, function(planned) {
    path <- jumps(max(planned))
    times <- sort(union(planned, path$times[path$codes %in% dated]))
    codes <- path$codes[findInterval(times, path$times)]
    kept <- seq_len(match(3L, codes, length(codes)))
    list(time = times[kept], state = states[codes[kept]])
  })
  data.table::setDF(data.table::rbindlist(rows, idcol = "id"))
}
level("Continuous, deaths dated exactly", function() {
  dated_rows(random_visits(100), 3L)
}, illness, timed = "dead")
level("Continuous, all jumps dated exactly", function() {
  dated_rows(lapply(stats::runif(40, 2, 8), \(end) c(0, end)), 1:3)
}, illness, timed = TRUE)
by_arm <- varying_chain(
  list(control = illness, treated = continuous_chain(illness$rates / 2)), "arm"
)
arms <- list(arm = rep(c("control", "treated"), 30))
level("Continuous by group, stopped at death", function() {
  until_death(
    simulate(by_arm, 60, times = random_visits(60), covariates = arms)
  )
}, by_arm)
