# The estimates of a fit as one vector, and their covariance.

#' @rdname fit_chain-methods
#' @importFrom stats coef
#' @export
coef.ergodic_fit <- function(object, ...) {
  check_no_dots(...)
  estimates <- fit_estimates(check_model(object, "object"))
  stats::setNames(estimates$estimate, estimates$name)
}

# A data frame of what `fit` estimates: each free rate, or each chance that the
# data put above zero. It has the `member`, the positions `from` and `to`, the
# `estimate` and a `name`.
fit_estimates <- function(fit) {
  tables <- lapply(model_members(fit), function(member) {
    cells <- member[["parameters"]] %||% parameters(member)
    list(
      from = cells$from, to = cells$to,
      estimate = as.double(member_matrix(member)[cbind(cells$from, cells$to)])
    )
  })
  all <- list2DF(data.table::rbindlist(tables, idcol = "member"))
  all$name <- if (nrow(all) > 0L) {
    paste0(
      history_labels(all$from, fit$states, fit$spec$order), " > ",
      fit$states[all$to], member_labels(fit)[all$member]
    )
  } else {
    character()
  }
  all
}

#' @rdname fit_chain-methods
#' @importFrom stats vcov
#' @export
vcov.ergodic_fit <- function(object, ...) {
  check_no_dots(...)
  fit <- check_model(object, "object")
  estimates <- fit_estimates(fit)
  size <- nrow(estimates)
  check_memory(
    48 * size^2, paste("The covariance of", count_of(size, "estimate")),
    "`confint()` needs less."
  )
  error <- estimate_error(fit)
  members <- model_members(fit)
  own <- Map(model_covariance, members, error$bases)
  member <- rep.int(seq_along(members), basis_sizes(error$bases))
  inner <- matrix(0, length(member), length(member))
  # The covariance of the estimates, from deviations of their logs.
  spread <- function(root) {
    crossprod(do.call(cbind, lapply(unique(member), function(at) {
      basis <- error$bases[[at]]
      logs <- root[, member == at, drop = FALSE]
      if (fit$spec$reversible) {
        times_factor(logs, basis$weight / basis$value) %*% own[[at]]
      } else {
        times_factor(logs, basis$value)
      }
    })))
  }
  if (is.null(error$sandwich)) {
    for (at in unique(member)) inner[member == at, member == at] <- own[[at]]
  } else {
    inner <- spread(error$sandwich) * if (error$df > 0) 1 else NA
  }
  for (excess in error$excess[names(error$excess) != "weights"]) {
    inner <- inner + spread(excess$root)
  }
  covariance <- matrix(
    NA_real_, size, size, dimnames = rep(list(estimates$name), 2L)
  )
  first <- match(member, estimates$member) - 1L
  at <- first + unlist(
    lapply(error$bases, \(x) x[["at"]] %||% seq_along(x$value))
  )
  covariance[at, at] <- inner
  covariance
}

# The covariance of the parameters in `basis` of `fit`, which has one member, if
# each unit of weight were an independent move.
model_covariance <- function(fit, basis) {
  p <- basis$value
  if (is.matrix(basis$bread)) {
    return(basis$bread * outer(p, p))
  }
  if (fit$spec$reversible) {
    return(reversible_covariance(chance_cells(basis), fit$states))
  }
  same_row <- outer(basis$from, basis$from, `==`)
  (diag(p, length(p)) - same_row * outer(p, p)) * p / basis$weight
}
