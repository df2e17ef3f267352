# The estimates of a regression, a hidden chain or a mixture, with their errors.

link_functions <- list(
  identity = list(to = identity, from = identity, slope = \(x) x^0),
  log = list(to = log, from = exp, slope = identity),
  logit = list(
    to = stats::qlogis, from = stats::plogis, slope = \(p) p * (1 - p)
  )
)

# The function called `way` (string) of each `link` (character), applied to `x`.
by_link <- function(x, link, way) {
  for (name in unique(link)) {
    x[link == name] <- link_functions[[name]][[way]](x[link == name])
  }
  x
}

# How the estimates() of `model` change, on the scales of their links, along
# each of `directions` (matrix, by column) of its parameters: a column for each.
estimate_slopes <- function(model, directions) {
  model <- as_known(model)
  theta <- model_theta(model)
  linked <- function(theta) {
    table <- estimates(with_theta(model, theta))
    by_link(table$estimate, table$link, "to")
  }
  here <- linked(theta)
  matrix(nrow = length(here), vapply(seq_len(ncol(directions)), function(at) {
    step <- 1e-5 / max(abs(directions[, at]), 1e-100)
    (linked(theta + step * directions[, at]) - here) / step
  }, here))
}

# Does each of the estimates() of `model` change along the `flat` directions?
loose_estimates <- function(model, flat) {
  if (ncol(flat) == 0L) {
    return(FALSE)
  }
  slopes <- abs(estimate_slopes(model, flat))
  table <- estimates(model)
  # Coefficients are in the units of their terms, so those are taken out.
  scale <- unlist(lapply(c(inner_chains(model), model["membership"]),
    function(x) {
    stats::setNames(as.double(x[["predictor"]]$scale), x[["predictor"]]$columns)
  }), use.names = TRUE)
  scale <- scale[match(table$term, names(scale))]
  rowSums(slopes * replace(scale, is.na(scale), 1) > 0.02) > 0
}

# Which of the estimates() of `fit` can the data not identify?
unidentified <- function(fit) {
  flat <- fit[["flat"]] %||% matrix(0, 0L, 0L)
  # In a hidden chain or a mixture, a chance of zero is an ordinary estimate.
  ordinary <- traits(fit)$latent & colSums(flat != 0) == 1L &
    colSums(flat * model_theta(fit)[seq_len(nrow(flat))]) < -4
  loose_estimates(fit, flat[, !ordinary, drop = FALSE])
}

# A name for each row of `table`, from estimates().
estimate_names <- function(table) {
  move <- ifelse(is.na(table$from), table$to, paste(table$from, ">", table$to))
  parts <- list(table[["class"]], move, replace(
    table$term, table$term %in% c("rate", "probability"), NA
  ))
  parts <- do.call(cbind, parts)
  apply(parts, 1L, \(own) paste(own[!is.na(own)], collapse = ": "))
}

# The estimates() of `fit`, with the `error` of each on the scale of its link
# and that one's `df`. The attribute "root" is a matrix whose tcrossprod() is
# their covariance there, and "text" tells of any spread that it allows for.
estimates_with_errors <- function(fit) {
  error <- estimate_error(fit)
  basis <- error$bases[[1L]]
  parts <- c(
    list(list(root = basis$root, df = error$df)),
    error$excess[names(error$excess) != "weights"]
  )
  roots <- lapply(parts, \(part) estimate_slopes(fit, t(part$root)))
  variances <- matrix(
    unlist(lapply(roots, \(root) rowSums(root^2))), ncol = length(roots)
  )
  root <- do.call(cbind, roots)
  root[loose_estimates(fit, basis$flat), ] <- NA
  table <- estimates(fit)
  table$error <- sqrt(rowSums(root^2))
  table$df <- rowSums(variances)^2 /
    drop(variances^2 %*% (1 / vapply(parts, `[[`, 0, "df")))
  structure(table, root = root, text = error$text)
}

#' @export
coef.ergodic_parametric_fit <- function(object, ...) {
  check_no_dots(...)
  fit <- check_model(object, "object")
  table <- estimates(fit)
  stats::setNames(
    replace(table$estimate, unidentified(fit), NA), estimate_names(table)
  )
}

#' @export
vcov.ergodic_parametric_fit <- function(object, ...) {
  check_no_dots(...)
  table <- estimates_with_errors(check_model(object, "object"))
  root <- attr(table, "root") * by_link(table$estimate, table$link, "slope")
  tcrossprod(`rownames<-`(root, estimate_names(table)))
}

#' @export
tidy.ergodic_parametric_fit <- function(x, exponentiate = FALSE,
                                        conf.int = FALSE, conf.level = 0.95,
                                        ...) {
  check_no_dots(...)
  table <- estimates_with_errors(check_model(x, "x"))
  coefficient <- table$link == "identity"
  if (check_flag(exponentiate) && !any(coefficient)) abort_no_logs()
  linked <- by_link(table$estimate, table$link, "to")
  table$std.error <- table$error * by_link(table$estimate, table$link, "slope")
  table$statistic <- replace(linked / table$error, !coefficient, NA)
  table$p.value <- 2 * stats::pt(-abs(table$statistic), table$df)
  if (check_flag(conf.int)) {
    reach <- table$error *
      interval_quantile(check_probability(conf.level), table$df)
    reach[is.na(reach)] <- Inf
    table$conf.low <- by_link(linked - reach, table$link, "from")
    table$conf.high <- by_link(linked + reach, table$link, "from")
  }
  table$estimate[unidentified(x) | coefficient & is.na(table$error)] <- NA
  if (exponentiate) {
    logs <- intersect(c("estimate", "conf.low", "conf.high"), names(table))
    table[coefficient, logs] <- exp(table[coefficient, logs])
  }
  structure(table[setdiff(names(table), c("link", "error", "df"))],
    text = attr(table, "text")
  )
}

#' @export
confint.ergodic_parametric_fit <- function(object, parm = NULL, level = 0.95,
                                           ...) {
  check_no_dots(...)
  table <- tidy(object, conf.int = TRUE, conf.level = level)
  if (!is.null(parm)) {
    known <- unique(stats::na.omit(c(table$from, table$term)))
    parm <- known[match_states(parm, known, "parm")]
    table <- take_rows(table, table$from %in% parm | table$term %in% parm)
  }
  names(table)[startsWith(names(table), "conf.")] <- c("lower", "upper")
  table[setdiff(names(table), c("std.error", "statistic", "p.value"))]
}
