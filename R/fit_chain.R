#' Estimate a chain from data
#'
#' Fits a Markov chain by maximum likelihood. In the plain case each row is its
#' counts divided by their total. The chain may also depend on covariates, vary
#' by group or period, remember several states, be reversible, or run in
#' continuous time. The result is a model like any other, and remembers its
#' data.
#'
#' With a `prior`, its pseudo-counts are added first, which gives the posterior
#' mean under a Dirichlet prior on each row. A prior would give a way out of a
#' state that the data never leave, such as death, so you are then asked for
#' `absorbing`. A state with no recorded move out, and no prior for one, cannot
#' be estimated. It is made absorbing, with a message.
#'
#' In discrete time only the moves between known states count. With
#' `across_gaps`, or a [recording] with `timed` or `censored`, the fit maximises
#' the likelihood of all that was seen.
#'
#' Paths with survey weights (see [trajectories()]) give a weighted fit, whose
#' [intervals][fit_chain-methods] treat whole paths as the units of sampling.
#'
#' @section Regression:
#' With a `formula`, the log of each rate is linear in its terms. In discrete
#' time, so are the log odds of each move against staying, or against the first
#' move of a state that is never kept. Any formula of [model.frame()] works,
#' with factors, interactions and splines, and `time` and `step` may be terms.
#' It needs no scaling and no starting values. `plot()` draws the hazard or odds
#' ratios, and [tidy()][fit_chain-tidy] and [anova()][fit_chain-compare]
#' tabulate and test them.
#'
#' A move has the covariates of the row where it begins. One that rises steadily
#' with time in the data, as age does, is *running*: it goes on rising between
#' visits, and in forecasts. Intervals are cut into pieces over which a log rate
#' changes by about 0.1 at most, which gives chances to three or four digits. A
#' term that jumps, such as `I(age >= 65)`, needs its `breaks`. Given alone,
#' `breaks` add the factor `period(time)`, so that rates are constant between
#' them.
#'
#' Moves that begin without a covariate are left out, and counted. Terms that
#' the others determine are left out too. If a move never happens in some group,
#' its effect runs to infinity: it is named in a warning and has no error, and
#' the other estimates stand. A move that is zero without covariates gets no
#' effects.
#'
#' @section Groups and histories:
#' With `by`, each group is fitted on its own, on the same states. A move
#' belongs to the group of the row where it begins. With `order`, each history
#' of that many states has a row, and the first states of a path are taken as
#' given. To compare orders on the same moves, use [select_order()]. A row that
#' has no data takes that of its state in a plain fit of all the data, with a
#' message.
#'
#' @section Reversible chains:
#' The estimate obeys detailed balance under a stationary distribution that is
#' estimated with it. It exists only if the data can return from every move.
#' `connected = TRUE` ensures that, by dropping the states outside the largest
#' communicating class, with their moves. A reversible fit takes no `prior`,
#' `absorbing` or higher `order`, and is in discrete time.
#'
#' @section Continuous time:
#' Each pair of successive known states of a path contributes its chance over
#' the time between them, so irregular visits and gaps are used whole. The times
#' of the visits must not depend on the path, except as `timed` says. Rates are
#' per unit of the data's `time`, which for dates is a day, or per period
#' where the rows are calendar periods. The printed fit says which. Each move in
#' a table of counts spans one step.
#'
#' Visits rarely identify every rate, so name the direct moves in `allowed`. The
#' fit warns of a rate that runs to zero or to infinity, or that the data cannot
#' identify. One that does not converge is an error. Its maximum is the one
#' uphill from crude rates: where several moves fit between two visits, there
#' may be others. It takes no `prior`, `connected` or higher `order`.
#'
#' @param x Data: anything that [transition_counts()] takes. `order` and `timed`
#'   need paths, and `by` needs paths or counts that have those strata.
#' @param ... More arguments to [transition_counts()], such as `states` or the
#'   columns of a data frame.
#' @param prior Pseudo-counts: one number for every cell, or a matrix, whose
#'   labels are matched to the states. Zero gives maximum likelihood. They apply
#'   to allowed moves only, and to each group and history.
#' @param min_moves Number: a row with fewer moves is flagged as seldom seen.
#' @param absorbing Vector of labels of states that cannot be left. Their rows
#'   are not estimated, and take no prior. `character()` says there are none.
#' @param order Whole number: how many states the next one depends on.
#' @param by Character: the names of covariates or of columns of `x`, `"time"`
#'   (when a move begins) or `"step"` (its number in the path).
#' @param allowed Logical matrix of the possible moves, from row to column,
#'   matched to the states by its labels or else in their order. Its diagonal
#'   allows stays; in continuous time it is not used. Data that it rules out are
#'   an error.
#' @param reversible Logical: impose detailed balance?
#' @param connected Logical: keep only the largest communicating class?
#' @param continuous Logical: fit rates in continuous time?
#' @param timed As in [recording]: the states whose entry is never missed and is
#'   dated exactly, or `TRUE` for all.
#' @param across_gaps Logical: in discrete time, also use the moves that span
#'   several steps?
#' @param formula One-sided formula, such as `~ age + sex`, of columns or
#'   covariates of `x`.
#' @param effects List, named by terms, of matrices like `allowed`. Zero means
#'   no effect on that move, and equal numbers share a coefficient. A single 1
#'   is one effect on all moves. A term that is not named has its own effect on
#'   each.
#' @param running Character: the covariates that rise with time. By default,
#'   those that do so in the data. `character()` holds each at its last row, as
#'   the package msm does.
#' @param breaks Numeric: the times at which a term jumps. If `time` is not a
#'   term, and a covariate is named in `running`, they are values of that.
#' @inheritParams simulate.ergodic_chain
#'
#' @return An `ergodic_fit`, which is also a [markov_chain()],
#'   [varying_chain()], [higher_order_chain()], [continuous_chain()] or, with a
#'   `formula`, a regression, whose matrix `as.matrix(fit, at)` gives. It
#'   starts where the data do, if they all start alike. Its further fields are:
#'   * `counts`, without weights, and `data`: the paths, if there were any.
#'   * `prior`, any `absorbing`, and `spec`: a list of all the settings.
#'   * `flags`: a data frame of each doubtful `state` or history, after any
#'     columns of `by`, with its `n` moves out and its `flag`. That is `"never
#'     left"` if the data show no move to another state, `"never seen"` for a
#'     state that a group lacks, and else `"seldom seen"`.
#'   * `converged`, and `cautions`: the reasons to distrust the fit.
#'
#'   For its methods see [fit_chain-methods], [fit_chain-tidy] and
#'   [fit_chain-compare].
#' @references Kalbfleisch, J. D. and Lawless, J. F. (1985). The analysis of
#'   panel data under a Markov assumption. *Journal of the American Statistical
#'   Association* 80, 863-871. \doi{10.1080/01621459.1985.10478195}
#'
#'   Trendelkamp-Schroer, B., Wu, H., Paul, F. and Noé, F. (2015). Estimation
#'   and uncertainty of reversible Markov models. *Journal of Chemical Physics*
#'   143, 174101. \doi{10.1063/1.4934536}
#' @examples
#' fit <- fit_chain(alofi_rain$rain)
#' fit
#' AIC(fit, fit_chain(alofi_rain$rain, reversible = TRUE))
#' fit_chain(alofi_rain$rain, order = 2)
#'
#' visits <- data.frame(
#'   patient = rep(1:4, each = 3),
#'   years = c(0, 1.1, 2.5, 0, 0.8, 1.4, 0, 2.2, 3.1, 0, 1.5, 4.2),
#'   grade = c(1, 1, 2, 1, 2, 3, 1, 1, 1, 2, 2, 3)
#' )
#' onward <- rbind(c(0, 1, 0), c(0, 0, 1), c(0, 0, 0))
#' rates <- fit_chain(visits,
#'   id = "patient", time = "years", state = "grade", continuous = TRUE,
#'   allowed = onward, timed = 3
#' )
#' confint(rates)
#'
#' days <- data.frame(rain = alofi_rain$rain, angle = 2 * pi * 1:1096 / 365.25)
#' fit_chain(days,
#'   state = "rain", formula = ~ cos(angle) + sin(angle), running = character()
#' )
#' @export
fit_chain <- function(x, ..., prior = 0, min_moves = 30, absorbing = NULL,
                      order = 1, by = NULL, allowed = NULL, reversible = FALSE,
                      connected = FALSE, continuous = FALSE, timed = NULL,
                      across_gaps = FALSE, formula = NULL, effects = NULL,
                      running = NULL, breaks = NULL,
                      threads = getOption("ergodic.threads", 2L)) {
  check_given(x)
  request <- fit_request(x, list(...), mget(fit_settings(), environment()))
  spec <- request$spec
  if (is.null(spec$formula)) {
    fit <- fit_sample(request$sample, spec, request$threads)
    fit$prior <- prior
    fit$cautions <- fit_cautions(fit)
    return(fit)
  }
  fit_regression(fit_sample(request$sample, spec, request$threads), request)
}

# The names of the arguments of fit_chain() that say what to fit.
fit_settings <- function() {
  setdiff(names(formals(fit_chain)), c("x", "..."))
}

# fit_request() for a function whose `arguments` (list) are those of
# fit_chain(). The dots are passed on.
latent_request <- function(x, arguments, ...) {
  own <- rlang::names2(arguments) %in% fit_settings()
  settings <- lapply(formals(fit_chain)[fit_settings()], eval)
  settings[names(arguments)[own]] <- arguments[own]
  fit_request(x, arguments[!own], settings, ..., latent = TRUE)
}

# The fit of `sample` (from read_sample()) under `spec`, on `threads` (number),
# with its data, flags and notes.
fit_sample <- function(sample, spec, threads = 1L) {
  counts <- sample$counts
  states <- counts$states
  if (spec$order > 1L) check_fit_size(length(states), spec)
  flags <- flag_states(counts, spec$min_moves, spec$absorbing)
  assumed <- NULL
  if (spec$continuous && is.null(spec$allowed)) {
    assumed <- setdiff(flags$state[flags$n == 0], censored_states(counts))
    spec$absorbing <- states[states %in% c(spec$absorbing, assumed)]
  }
  plain_spec <- replace(spec, c("order", "by"), list(1L, NULL))
  fit <- estimate_chains(sample, plain_spec, NULL, threads)
  notes <- stay_notes(fit, flags, assumed %||% states[fit[["empty"]]])
  left <- NULL
  if (!identical(spec, plain_spec)) {
    left <- left_states(counts$cells)
    fit <- estimate_chains(sample, spec, fit, threads)
    flags <- flag_rows(fit, left)
  }
  fit$flags <- flags
  if (length(assumed) > 0L) fit$assumed <- assumed
  fit["start"] <- list(common_start(sample, spec$order))
  fit$timing <- fit_timing(counts, spec)
  fit$data <- sample$paths
  fit$notes <- as.character(c(
    data_notes(counts, spec$continuous), sample$notes, notes,
    thin_notes(fit, left)
  ))
  fit
}
