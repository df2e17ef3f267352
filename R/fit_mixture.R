#' @rdname fit_hidden
#' @export
fit_mixture <- function(x, k, ..., stayers = FALSE, membership = NULL,
                        starts = 10) {
  check_given(x)
  check_given(k)
  if (length(k) == 0L || !all_whole(k, 1, 100) || anyDuplicated(k)) {
    abort(c(
      "{.arg k} must be different whole numbers from 1.",
      x = "It is {describe(k)}."
    ))
  }
  check_flag(stayers)
  starts <- check_whole(starts, 1, 1e4)
  request <- latent_request(x, list(...), membership = membership)
  if (sum(request$sample$paths$lengths > 1) < max(k) + stayers) {
    abort(
      "A mixture needs several paths: at least one for each class.", "design"
    )
  }
  fit_one <- function(k) {
    spec <- request$spec
    spec$latent <- list(name = "fit_mixture", arguments = list(
      k = k, stayers = stayers, membership = membership, starts = starts
    ))
    models <- mixture_starts(request, k, stayers, if (k > 1) starts else 1L)
    fit_parametric(
      models, request, spec, \(model) ordered_mixture(model, request)
    )
  }
  if (length(k) == 1L) {
    return(fit_one(k))
  }
  # Only the fit that is chosen speaks of itself.
  fits <- suppressWarnings(suppressMessages(lapply(sort(k), fit_one)))
  selection <- cbind(
    k = sort(k),
    do.call(rbind, lapply(fits, glance))[c("df", "logLik", "AIC", "BIC")]
  )
  fit <- fits[[which.min(selection$BIC)]]
  parametric_cautions(fit)
  replace(fit, "selection", list(selection))
}

# `n` (number) mixtures from which to fit `k` (number) chains for `request`
# (from fit_request()), and a class of `stayers` (logical).
mixture_starts <- function(request, k, stayers, n) {
  spec <- request$spec
  states <- request$sample$counts$states
  size <- length(states)
  allowed <- allowed_moves(
    spec$allowed %||% matrix(TRUE, size, size), states,
    match(
      c(spec$absorbing, if (is.null(spec$allowed)) unleft_states(request)),
      states
    ), spec
  )
  make <- start_maker(request, states, allowed)
  pooled <- sample_moves(request) + 0.5
  sorted <- sorted_moves(request, k, n, stayers)
  leaves <- 1 - diag(size)
  predictor <- if (!is.null(spec$membership)) {
    new_predictor(
      spec$membership, sample_keys(request, all.vars(spec$membership))
    )
  }
  lapply(seq_len(n), function(start) {
    weights <- if (start <= length(sorted)) {
      lapply(sorted[[start]], \(counts) counts + 0.1 * proportions(pooled, 1L))
    } else {
      speeds <- exp(stats::runif(1L, 0, 2) * ((seq_len(k) - 0.5) / k - 0.5) * 2)
      lapply(speeds, \(speed) jittered(pooled * speed^leaves, 0.5))
    }
    chains <- stats::setNames(lapply(weights, make), class_labels(k))
    if (stayers) chains$stayers <- make(diag(size))
    model <- new_mixture(chains, rep(1 / length(chains), length(chains)))
    if (!is.null(predictor) && length(chains) > 1L) {
      model$membership <- list(
        predictor = predictor,
        coefficients = matrix(0, length(predictor$columns), length(chains))
      )
    }
    model
  })
}

# Paths with this many moves are nearly sure of their class.
telling_moves <- 10

# For up to `n` (number) starts, the moves of each of `k` (number) classes into
# which annealing sorts the paths of `request`: a list of lists of matrices.
# With `stayers` (logical), the paths that never move are left out.
sorted_moves <- function(request, k, n, stayers) {
  paths <- request$sample$paths
  size <- length(paths$states)
  moves <- known_intervals(paths)
  if (stayers) {
    moves <- take_rows(
      moves, moves$path %in% moves$path[moves$from != moves$to]
    )
  }
  unit <- match(moves$path, unique(moves$path))
  if (k == 1 || max(unit, 0L) < k) {
    return(list())
  }
  each <- nrow(moves) / max(unit)
  kept <- unit <= max(most_search_rows / each, 10 * k)
  moves <- take_rows(moves, kept)
  unit <- unit[kept]
  cell <- (moves$to - 1L) * size + moves$from
  seen <- unique(cell)
  counts <- matrix(tabulate(
    (match(cell, seen) - 1L) * max(unit) + unit, max(unit) * length(seen)
  ), max(unit))
  sweeps <- min(30 * each, 1e8 / (k * sum(counts > 0)))
  classes <- core(cpp_anneal_classes(
    counts + 0, latest_states(seen, size), k, ceiling(sweeps),
    if (each < telling_moves) ceiling(n / 2) else n, draw_key(),
    new_execution(request$threads, "Sorting the paths")
  ))
  lapply(classes, function(class) {
    lapply(
      seq_len(k),
      \(own) matrix(tabulate(cell[class[unit] == own], size^2), size)
    )
  })
}

# The mixture `model`, fitted to `request`, with its largest class first.
ordered_mixture <- function(model, request) {
  membership <- model[["membership"]]
  if (!is.null(membership)) {
    paths <- request$sample$paths
    keys <- take_rows(
      path_keys(paths, names(membership$predictor$types)), path_begins(paths)
    )
    told <- stats::complete.cases(keys)
    weights <- (paths$weights[
      paths$lengths > 0
    ] %||% rep(1, length(told)))[told]
    model$shares[] <- proportions(
      weights %*% class_chances(model, take_rows(keys, told))
    )
  }
  order <- order(-model$shares)
  chains <- model$chains[order]
  moving <- names(chains) != "stayers"
  names(chains)[moving] <- class_labels(sum(moving))
  result <- new_mixture(chains, unname(model$shares[order]))
  if (!is.null(membership)) {
    coefficients <- membership$coefficients[, order, drop = FALSE]
    result$membership <- replace(
      membership, "coefficients", list(coefficients - coefficients[, 1L])
    )
  }
  result
}
