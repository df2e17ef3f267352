# The covariance of a fit's estimates.

#' @rdname fit_chain-methods
#' @importFrom stats vcov
#' @export
vcov.ergodic_fit <- function(object, ...) {
  check_no_dots(...)
  object <- check_fit(object, "object")
  spec <- fit_spec(object)
  members <- fit_members(object)
  estimates <- lapply(members, function(fit) {
    if (spec$continuous) fit$parameters else estimated_cells(fit)
  })
  member <- rep(seq_along(members), vapply(estimates, nrow, 0L))
  all <- data.table::rbindlist(estimates)
  size <- length(member)
  check_memory(
    8 * size * (6 * size + 4 * sum(spec$n_weighted)),
    paste("The covariance of", count_of(size, "estimate")),
    "`confint()` needs less."
  )
  if (is.null(spec$n_weighted)) {
    covariance <- matrix(0, size, size)
    for (i in unique(member)) {
      covariance[member == i, member == i] <-
        model_covariance(members[[i]], estimates[[i]])
    }
  } else {
    # A unit may have moves in several groups, which ties their estimates.
    units <- unique(unlist(lapply(members, \(fit) fit$units$unit)))
    influence <- Map(unit_influence, members, estimates, list(units))
    covariance <- crossprod(do.call(cbind, influence)) * unit_correction(object)
  }
  unknown <- which(all[["status"]] != "estimated")
  covariance[unknown, ] <- covariance[, unknown] <- NA
  names <- if (size > 0L) {
    paste0(
      history_labels(all$from, object$states, spec$order), " > ",
      object$states[all$to], member_labels(object)[member]
    )
  }
  structure(covariance, dimnames = list(names, names))
}

# The cells of `fit` (in discrete time, and not varying) whose chance `p` the
# data put above zero, row by row, with the `total` weight of that row. A prior
# is left aside.
estimated_cells <- function(fit) {
  spec <- fit_spec(fit)
  size <- length(fit$states)
  seen <- fit_cells(fit)
  total <- sum_by(seen$weight, seen$from, size^spec$order)
  cells <- if (spec$reversible) {
    stats::setNames(matrix_cells(fit$matrix), c("from", "to", "p"))
  } else {
    p <- seen$weight / total[seen$from]
    list2DF(list(from = seen$from, to = seen$to, p = p))
  }
  cells$total <- total[cells$from]
  latest <- fit$states[latest_states(cells$from, size)]
  take_rows(cells, cells$total > 0 & !latest %in% spec$absorbing)
}

# The covariance of the `estimates` (data frame) of `fit`, which does not vary,
# if each unit of weight were an independent move.
model_covariance <- function(fit, estimates) {
  if (is_continuous(fit)) {
    return(fit$covariance)
  }
  if (fit_spec(fit)$reversible) {
    return(reversible_covariance(estimates, fit$states))
  }
  p <- estimates$p
  same_row <- outer(estimates$from, estimates$from, `==`)
  (diag(p, length(p)) - same_row * outer(p, p)) / estimates$total
}

# How far each of `units` (numbers of paths) moves the `estimates` of the
# weighted `fit`, to first order: its score times the model's covariance.
unit_influence <- function(fit, estimates, units) {
  own <- fit$units
  scores <- matrix(0, length(units), nrow(estimates))
  if (is_continuous(fit)) {
    scores[match(own$unit, units), ] <- own$influence
    return(scores)
  }
  cell <- match_cells(own, estimates, length(fit$states))
  at <- which(!is.na(cell))
  scores[cbind(match(own$unit[at], units), cell[at])] <-
    own$weight[at] / estimates$p[cell[at]]
  scores %*% model_covariance(fit, estimates)
}

# The variance of each of the `estimates` (from estimated_cells()) of `fit`.
cell_variances <- function(fit, estimates) {
  spec <- fit_spec(fit)
  if (is.null(spec$n_weighted)) {
    return(reversible_covariance(estimates, fit$states, diagonal = TRUE))
  }
  own <- fit$units
  if (spec$reversible) {
    units <- unique(own$unit)
    check_memory(
      48 * nrow(estimates) * (nrow(estimates) + length(units)),
      "The errors of a weighted reversible fit"
    )
    squares <- colSums(unit_influence(fit, estimates, units)^2)
    return(squares * unit_correction(fit))
  }
  # The sum over units of (x - p t)^2, where a unit has the weight x in the cell
  # and t in its row. It is expanded, since most units lack most cells.
  stay <- data.table::rleidv(own[c("from", "unit")])
  in_row <- sum_by(own$weight, stay, max(stay))[stay]
  cell <- match_cells(own, estimates, length(fit$states))
  by_cell <- function(x) {
    sum_by(x[!is.na(cell)], cell[!is.na(cell)], nrow(estimates))
  }
  p <- estimates$p
  squares <- by_cell(own$weight^2) - 2 * p * by_cell(own$weight * in_row) +
    p^2 * sum_by(own$weight * in_row, own$from, max(own$from))[estimates$from]
  pmax(squares, 0) / estimates$total^2 * unit_correction(fit)
}

# The usual factor on a variance between the weighted units of `fit`.
unit_correction <- function(fit) {
  n <- fit$spec$n_weighted
  if (n > 1) n / (n - 1) else NA
}
