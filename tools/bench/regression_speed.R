# The speed of regressions and of hidden chains beside msm, nnet and depmixS4,
# and how it grows with the data.
#
#   Rscript tools/bench/regression_speed.R [pattern: cav, logit, hidden, scale]

library(ergodic)
source("tools/bench/timing.R")
source("tests/testthat/helper-simulator.R")
options(ergodic.threads = 1L, cli.progress_show_after = Inf)
data.table::setDTthreads(1L)
wanted <- \(part) grepl(c(commandArgs(TRUE), "")[1L], part)
hush <- \(call) suppressWarnings(quiet(call))
set.seed(1)

cav <- transform(msm::cav, ihd = as.numeric(pdiag == "IHD"))
start <- rbind(
  c(0, 0.25, 0, 0.25), c(0.166, 0, 0.166, 0.166), c(0, 0.25, 0, 0.25), 0
)
ours <- function(..., fit = fit_chain, allowed = start > 0) {
  hush(fit(cav, ...,
    id = "PTNUM", time = "years", state = "state", continuous = TRUE,
    allowed = allowed, timed = 4
  ))
}
theirs <- function(..., qmatrix = start) {
  hush(do.call(msm::msm, list(
    state ~ years, cav$PTNUM, cav, qmatrix, deathexact = 4, ...
  )))
}
race <- function(name, ours, theirs, target) {
  time <- system.time(peer <- theirs())[[1L]]
  deviances <- -2 * c(logLik(ours()), logLik(peer))
  report_ratio(
    paste(name, toString(round(deviances, 3L))), seconds(ours), time, target
  )
}
if (wanted("cav")) {
  cat("msm", format(utils::packageVersion("msm")), "\n")
  race("sex", \() ours(formula = ~sex), \() theirs(covariates = ~sex), 40)
  shared <- rbind(c(0, 1, 0, 2), c(3, 0, 1, 2), c(0, 3, 0, 2), 0)
  race("sex, shared", \() ours(formula = ~sex, effects = list(sex = shared)),
    function() {
    theirs(covariates = ~sex, constraint = list(sex = c(1, 2, 3, 1, 2, 3, 2)))
  }, 40)
  for (formula in c(~ dage + ihd, ~age)) {
    race(deparse(formula), \() ours(formula = formula, running = character()),
      function() {
      theirs(covariates = formula, control = list(fnscale = 4000, maxit = 1000))
    }, 40)
  }
  race("break at 5", \() ours(breaks = 5), \() theirs(pci = 5), 40)
  onward <- rbind(
    c(0, 0.148, 0, 0.0171), c(0, 0, 0.202, 0.081), c(0, 0, 0, 0.126), 0
  )
  errs <- rbind(c(0, 0.1, 0, 0), c(0.1, 0, 0.1, 0), c(0, 0.1, 0, 0), 0)
  for (starts in c(1, 10)) {
    race(paste("misclassified, starts", starts), function() {
      ours(
        errs > 0, true_start = TRUE, starts = starts, fit = fit_hidden,
        allowed = onward > 0
      )
    }, \() theirs(ematrix = errs, obstrue = cav$firstobs, qmatrix = onward), 80)
  }
}

# `n` units in `size` states, with `width` covariates that have no effect.
covariates <- function(x, width, draw = stats::rnorm) {
  values <- matrix(draw(max(x$id) * width), ncol = width)
  cbind(x, z = values[x$id, , drop = FALSE])
}
terms_of <- \(x) stats::reformulate(grep("^z", names(x), value = TRUE))
if (wanted("logit")) {
  chain <- proportions(0.4^abs(outer(1:6, 1:6, `-`)), 1L)
  panel <- draw_panel(4000, 6, chain, letters[1:6], sample(6, 4000, TRUE))
  kinds <- list(binary = \(n) stats::rbinom(n, 1, 0.5), normal = stats::rnorm)
  for (kind in names(kinds)) {
    x <- covariates(panel, 3, kinds[[kind]])
    moves <- cbind(x, to = c(x$state[-1L], NA))[x$time < 6, ]
    peer <- function() {
      lapply(split(moves, moves$state), function(own) {
        nnet::multinom(
          stats::update(terms_of(x), to ~ .), own, Hess = TRUE, trace = FALSE
        )
      })
    }
    fit <- \() fit_chain(x, formula = terms_of(x))
    stopifnot(abs(logLik(fit()) - sum(sapply(peer(), logLik))) < 0.01)
    report_ratio(
      paste("logits,", kind, "covariates"), seconds(fit), seconds(peer), 10
    )
  }
}

if (wanted("hidden")) {
  mito <- read_trajectories(
    system.file("extdata", "human_mito.fasta", package = "ergodic")
  )
  for (path in list(alofi_rain$rain, as.list(mito)[[1L]])) {
    peer <- function() {
      model <- depmixS4::depmix(y ~ 1, data.frame(y = factor(path)), 2,
        family = depmixS4::multinomial("identity")
      )
      utils::capture.output(depmixS4::fit(model, verbose = FALSE))
    }
    each <- seconds(\() hush(fit_hidden(path, 2)), 1L) / 10
    # Now and then its EM stops at the first round, far from any maximum.
    time <- max(replicate(4L, system.time(peer())[[1L]]))
    report_ratio(
      paste("two hidden states,", length(path), "steps, a start"), each, time,
      20
    )
  }
}

# Prints the time that `work` (function) takes on `threads`, and R's peak
# memory.
measure <- function(name, work, threads = 1L) {
  withr::local_options(ergodic.threads = threads)
  before <- sum(gc(reset = TRUE)[, 2L])
  time <- system.time(hush(work()))[["elapsed"]]
  cat(sprintf("%-48s %7.2f s %6.0f MB\n", name, time, sum(gc()[, 6L]) - before))
}
if (wanted("scale")) {
  rates <- labelled(start / 2 - diag(rowSums(start / 2)), 1:4)
  for (n in c(2e4, 2e5)) {
    x <- observe(
      draw_jumps(n, 9, rates, 1:4, 1), visit_times(n, 8), 4, exit = 4
    )
    for (width in c(1, if (n < 1e5) 10)) {
      own <- covariates(x, width)
      paths <- quiet(
        trajectories(own, covariates = all.vars(terms_of(own)), timed = 4)
      )
      name <- paste(nrow(x) - n, "intervals,", 7 * (width + 1), "parameters")
      fit <- NULL
      regress <- function() {
        fit <<- fit_chain(
          paths, continuous = TRUE, allowed = start > 0, formula = terms_of(own)
        )
      }
      measure(name, regress)
      if (n > 1e5) next
      measure("  on two threads", regress, 2L)
      inside <- asNamespace("ergodic")
      panel <- inside$own_panel(fit)
      passes <- length(fit$theta) + 1
      cat(
        "  a gradient:", seconds(\() inside$fit_curvature(panel), 1L) / passes,
        "s\n"
      )
    }
  }
  for (n in c(1e4, 1e5)) {
    quick <- stats::runif(n) < 0.4
    rows <- \(now, wave) 0.8 * diag(2)[now, ] * (!quick) + 0.1 + 0.4 * quick
    x <- trajectories(draw_panel(n, 8, rows, c("a", "b")))
    measure(paste("A mixture of", n, "paths"), \() fit_mixture(x, 2))
    measure(paste("A hidden chain of", n, "paths"), \() fit_hidden(x, 2))
  }
}
