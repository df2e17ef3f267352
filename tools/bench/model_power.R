# The people that identity_test() needs for 80% power against a uniform excess
# of deaths in a model by age, over those that the pooled score of observed
# against expected deaths needs. That score is two-sided, and at the 5% level.

library(ergodic)
source("tests/testthat/helper-models.R")
options(ergodic.threads = 1L)
internal <- asNamespace("ergodic")
runs <- 1500

# The power of both tests with `n` people, from the same data sets.
powers <- function(n, excess) {
  set.seed(1)
  model <- health_by_age()
  study <- internal$study_paths(model, design = ageing_panel(model, n))
  plan <- internal$study_plan(study, 8)
  draw <- function(truth, size) {
    internal$simulate_scores(
      internal$context_table(truth, plan$table$regimes), plan$table,
      plan$design, size, internal$draw_key(), 1L
    )$parts
  }
  null <- draw(model, 3 * runs)
  data <- draw(health_by_age(excess), runs)
  weights <- internal$method_weights("combined", plan$table)
  score <- data[names(weights) == "absorption", ]
  c(
    ours = mean(internal$cpp_pool_test(null, data, weights)$p_value <= 0.05),
    score = mean(score >= stats::qchisq(0.95, 1))
  )
}

for (excess in c(1.1, 1.25, 1.5)) {
  sizes <- round(c(25, 35, 50, 70, 100) / (excess - 1)^2)
  curves <- vapply(sizes, powers, numeric(2L), excess)
  needed <- apply(curves, 1L, function(power) {
    stats::approx(stats::qnorm(power), sqrt(sizes), stats::qnorm(0.8))$y^2
  })
  cat(sprintf(
    "Deaths times %.2f: ours %.0f people, the score %.0f, ratio %.2f\n",
    excess, needed[1L], needed[2L], needed[1L] / needed[2L]
  ))
}
