# False rejections at 5% by fit_test(), on data from models of the fitted form.
# Each run is a whole test of 19 replicates, the fewest that can reject. Where
# refits are dear, each data set has one replicate instead, and is ranked among
# those of all the runs: the warp-speed method.
#
#   Rscript tools/bench/fit_test_level.R [runs] [pattern of designs]

library(ergodic)
source("tools/bench/fit_test_data.R")
source("tests/testthat/helper-models.R")
options(ergodic.threads = 1L)
data.table::setDTthreads(1L)
arguments <- commandArgs(trailingOnly = TRUE)
runs <- as.integer(c(arguments, 2000L)[1L])
chosen <- c(arguments[-1L], "")[1L]

# Each gives the p-values of `runs` results of `fit` (function), and the share
# of refits that failed.
whole_tests <- function(fit) {
  tests <- replicate(runs, unlist(
    fit_test(fit(), replicates = 19)[c("p.value", "failed")]
  ))
  list(p = tests[1L, ], failed = mean(tests[2L, ]) / 19)
}

warp_speed <- function(fit) {
  inside <- asNamespace("ergodic")
  pairs <- replicate(runs, simplify = FALSE, {
    own <- fit()
    plan <- inside$fit_plan(own)
    parts <- inside$choose_parts(own, plan, NULL)$parts
    problem <- inside$fit_problem(own, plan, parts)
    data <- inside$cpp_examine_fit(problem, plan$sample)$scores
    null <- inside$cpp_bootstrap_fit(
      problem, data, inside$draw_key(), c(0, 1), inside$new_execution()
    )
    list(
      data = data$parts, null = null$parts,
      weights = c(vapply(parts, `[[`, 0, "weight"), 0)
    )
  })
  # Data sets are ranked among those that have the same parts.
  kinds <- split(pairs, vapply(pairs, \(pair) toString(pair$weights), ""))
  p <- lapply(kinds, function(kind) {
    weights <- kind[[1L]]$weights
    field <- function(name) vapply(kind, `[[`, weights, name)
    inside$cpp_pool_test(field("null"), field("data"), weights)$p_value
  })
  list(
    p = unlist(p),
    failed = mean(vapply(pairs, \(pair) utils::tail(c(pair$null), 1L), 0))
  )
}

# `fit` (function) draws data, and fits them.
level <- function(design, fit, method = whole_tests) {
  if (!grepl(chosen, design)) {
    return(invisible())
  }
  set.seed(1)
  tests <- method(\() suppressWarnings(suppressMessages(fit())))
  cat(sprintf(
    "%-48s level %.3f  failed refits %.4f\n",
    design, mean(tests$p <= 0.05), tests$failed
  ))
}
cat(sprintf("Standard error at 5%%: %.4f\n", sqrt(0.05 * 0.95 / runs)))

level("Like cav, 600 patients", \() fit_cav(cav_like(600)), warp_speed)
level("Like cav, 100 patients", \() fit_cav(cav_like(100)), warp_speed)
level("Every jump dated, 100 patients", function() {
  fit_cav(cav_like(100, dated = 1:4), timed = TRUE)
}, warp_speed)

wave <- cos(2 * pi * 1:12 / 12)
by_month <- varying_chain(
  Map(two_states, 0.25 + 0.2 * wave, 0.5 - 0.3 * wave), "month"
)
months <- list(month = rep(1:12, each = 30, times = 3))
level("By month, one path of 1,080 days", function() {
  days <- simulate(by_month, length = 1080, covariates = months)
  fit_chain(days, by = "month")
})

jump <- outer(1:5, 1:6, \(from, to) to - from)
rating <- markov_chain(
  rbind(ifelse(jump == 0, 1.5, 0.2^abs(jump)), 1:6 == 6),
  normalize = TRUE
)
level("Thin panel: 50 loans, 6 years, until default", function() {
  fit_chain(until_death(simulate(rating, 50, length = 7, start = rep(1:5, 10))))
})

level("Order 2, one path of 500", function() {
  fit_chain(simulate(second_order, length = 500), order = 2)
})

flows <- 0.4^abs(outer(1:5, 1:5, `-`)) * sqrt(outer(1:5, 1:5))
balanced <- markov_chain(flows, normalize = TRUE)
level("Reversible, 5 states, one path of 500", function() {
  fit_chain(simulate(balanced, length = 500), reversible = TRUE)
})

set.seed(1)
flows <- matrix(stats::rgamma(400, 0.2), 20)
sparse <- markov_chain(flows + t(flows), normalize = TRUE)
level("Reversible and thin: 20 states, one path of 500", function() {
  fit_chain(simulate(sparse, length = 500), reversible = TRUE, connected = TRUE)
})
