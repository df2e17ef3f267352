# Fits with a formula.

# The regression that `request` (from fit_request()) asks for. `plain` is the
# fit of the same data without covariates.
fit_regression <- function(plain, request) {
  spec <- request$spec
  spec$absorbing <- plain$spec$absorbing
  moves <- plain[["parameters"]] %||% possible_moves(plain)
  regress <- regression_maker(request, plain$states)
  fit <- fit_parametric(list(regress(as_known(plain), moves)), request, spec)
  # Moves that the data lack count as they do without covariates.
  fit$df <- fit_freedom(plain) + length(fit$theta) - sum(!is.na(fit$map[1L, ]))
  fit[c("flags", "assumed")] <- list(plain$flags, plain[["assumed"]])
  fit$notes <- unique(c(plain$notes, fit$notes))
  fit
}

# The moves that the discrete `fit` allows: all, out of the states that it
# leaves.
possible_moves <- function(fit) {
  size <- length(fit$states)
  check_dense_size(size, "A regression on every move", 4)
  free <- fit$spec$allowed %||% matrix(TRUE, size, size)
  kept <- absorbing_states(fit)
  free[kept, ] <- diag(size)[kept, ] > 0
  matrix_cells(free)
}

# A function of a known chain on `states` (character) and its moves, which gives
# the regression of `request` that starts from it.
regression_maker <- function(request, states) {
  spec <- request$spec
  keys <- sample_keys(request, all.vars(spec$formula))
  predictor <- new_predictor(spec$formula, keys)
  running <- spec_speeds(request, names(keys))
  clock <- request$sample$counts[["clock"]]
  speeds <- c(
    running,
    if ("time" %in% names(keys) && is.null(c(clock$period, clock$labels))) {
      c(time = 1)
    }
  )
  stride <- if (spec$continuous) {
    first_stride(predictor, keys, speeds, spec$breaks)
  }
  effects <- check_effects(spec[["effects"]], predictor, states)
  function(chain, moves = row_cells(chain)) {
    model <- new_regression(chain, predictor, moves,
      lapply(effects, function(x) {
      if (is.matrix(x)) x[cbind(moves$from, moves$to)] else x
    }))
    model[
      c("running", "breaks", "stride")
    ] <- list(running, spec$breaks, stride)
    model
  }
}

# Those keys of the data of `request` that are among `names` (character), at the
# rows where they are all known and may matter.
sample_keys <- function(request, names) {
  sample <- request$sample
  names <- intersect(names, request$spec[["keys"]])
  paths <- sample$paths
  keys <- if (is.null(paths)) {
    sample$counts$strata[names]
  } else {
    path_keys(paths, names)
  }
  used <- stats::complete.cases(keys)
  if (!is.null(paths) && !request$spec$continuous) {
    used[path_ends(paths)] <- FALSE
  }
  if (!any(used)) {
    abort("Every move of {.arg x} lacks one of {.val {names}}.", "covariate")
  }
  take_rows(keys, used)
}

# The speeds of the running covariates among `names` (character) in `request`:
# as the data show, unless the user has named them. NULL if only counts could
# tell.
spec_speeds <- function(request, names) {
  shown <- data_speeds(list(data = request$sample$paths), names)
  said <- request$spec$running
  if (is.null(said)) {
    return(shown)
  }
  said <- said[names(said) %in% names]
  both <- intersect(names(said), names(shown))
  replace(said, both, shown[both])
}

# The time for which rates are first taken as constant, under a `predictor`
# whose `keys` (data frame) rise at `speeds` and have these `breaks` (numeric or
# NULL).
first_stride <- function(predictor, keys, speeds, breaks) {
  if (length(speeds) == 0L) {
    return(Inf)
  }
  variables <- as.list(attr(predictor$terms, "variables"))[-1L]
  runs <- vapply(variables, \(x) any(all.vars(x) %in% names(speeds)), NA)
  jumps <- attr(predictor$terms, "dataClasses") %in%
    c("factor", "ordered", "logical")
  lead <- c(intersect("time", names(speeds)), names(speeds))[1L]
  led <- vapply(variables, \(x) lead %in% all.vars(x), NA)
  if (any(runs & jumps & (is.null(breaks) | !led))) {
    abort(c(
      "{.code {deparse1(variables[runs & jumps][[1L]])}} jumps between the
       records, as time passes.",
      i = "Give the values of {.val {lead}} at which it does, as {.arg breaks}.
           Only that key can have them.",
      i = "To hold covariates from one record to the next, give
           {.code running = character()}."
    ), "running")
  }
  smooth <- intersect(
    names(speeds), unlist(lapply(variables[!jumps], all.vars))
  )
  spreads <- vapply(keys[smooth], \(key) stats::sd(as.double(key)), 0)
  min(spreads / speeds[smooth] / 4, Inf, na.rm = TRUE)
}

# The user's `effects` for `predictor`, as a list of numbers or of matrices on
# `states` (character).
check_effects <- function(effects, predictor, states) {
  terms <- labels(predictor$terms)
  if (length(effects) > 0L && !(is.list(effects) &&
    rlang::is_dictionaryish(effects) && all(names(effects) %in% terms))) {
    abort(
      "{.arg effects} must be a list named by some of the terms
       {.val {terms}}.",
      "formula"
    )
  }
  lapply(effects, function(x) {
    if (is_number(x) &&
      x %in% 0:1) x else as.matrix(state_table(x, "effects", states))
  })
}
