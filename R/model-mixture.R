# Mixtures: each unit follows one of several chains throughout. The true states
# are a class and a state, with the state changing fastest.

# `chains` (named list of known models, on the same states) have these `shares`
# (numeric). A fit may add `membership`: a `predictor`, and its `coefficients`
# for the log odds of each class against the first.
new_mixture <- function(chains, shares) {
  new_parametric("ergodic_mixture",
    states = chains[[1L]]$states, chains = chains,
    shares = stats::setNames(shares, names(chains)), start = NULL
  )
}

# The chance of each class of `model`, with a row for each of `keys`.
class_chances <- function(model, keys) {
  membership <- model[["membership"]]
  if (is.null(membership)) {
    return(t(model$shares))
  }
  logs <- term_matrix(membership$predictor, keys) %*% membership$coefficients
  proportions(exp(logs - apply(logs, 1L, max)), 1L)
}

# Are the classes of `model` regressions on one predictor?
shares_predictor <- function(model) {
  first <- model$chains[[1L]][["predictor"]]
  !is.null(first) &&
    all(vapply(model$chains, \(x) identical(x[["predictor"]], first), NA))
}

# The process of the classes of `model`, if shares_predictor(), for `keys`.
joined_regressions <- function(model, keys) {
  size <- length(model$states)
  thetas <- lapply(model$chains, model_theta)
  joined <- function(part, offsets) {
    unlist(
      Map(\(x, offset) part(x) + offset, model$chains, offsets), FALSE, FALSE
    )
  }
  earlier <- size * (seq_along(thetas) - 1L)
  cells <- list(
    from = joined(\(x) x$moves$from, earlier),
    to = joined(\(x) x$moves$to, earlier)
  )
  moves <- cell_table(
    size * length(thetas), cells, 1,
    joined(\(x) x$map, cumsum(lengths(thetas)) - lengths(thetas)),
    term_matrix(model$chains[[1L]]$predictor, keys)
  )
  new_process(moves, size, traits(model)$continuous, unlist(unname(thetas)))
}

# nolint start: object_name_linter.
#' @export
check_model.ergodic_mixture <- function(model, arg) {
  check_stored(model, arg, "chain_mixture", all(
    vapply(
      model$chains, \(x) identical(check_model(x, arg)$states, model$states), NA
    ),
    identical(names(model$chains), names(model$shares)), model$shares >= 0,
    abs(sum(model$shares) - 1) < 1e-9
  ))
}

#' @export
traits.ergodic_mixture <- function(model) {
  inner <- lapply(unname(model$chains), traits)
  field <- function(name) unlist(lapply(inner, `[[`, name))
  members <- names(model[["membership"]]$predictor$types)
  running <- field("running")
  new_traits(model,
    continuous = inner[[1L]]$continuous, by = unique(c(field("by"), members)),
    running = if (!is.null(c(running, members))) {
      c(numeric(), running[!duplicated(names(running))])
    },
    regression = any(field("regression"), !is.null(members)), latent = TRUE,
    layers = length(inner)
  )
}

#' @export
transitions.ergodic_mixture <- function(model, keys = NULL, needed = TRUE) {
  found <- lapply(unname(model$chains), transitions, keys, needed)
  members <- distinct_keys(list2DF(lapply(found, `[[`, "member")))
  size <- length(model$states)
  check_dense_size(size * length(found), "This mixture", nrow(members$keys))
  matrices <- lapply(seq_len(nrow(members$keys)), function(row) {
    joined <- diag(0, size * length(found))
    for (class in seq_along(found)) {
      at <- (class - 1L) * size + seq_len(size)
      own <- found[[class]]$matrices[[members$keys[[class]][row]]]
      joined[at, at] <- as.matrix(own)
    }
    joined
  })
  list(matrices = matrices, member = members$ranks)
}

#' @export
initial.ergodic_mixture <- function(model, keys, ...) {
  unname(class_chances(model, keys) %x% diag(length(model$states)))
}

#' @export
cut_intervals.ergodic_mixture <- function(model, keys, spans, speeds) {
  varying <- Filter(\(x) any(names(speeds) %in% traits(x)$by), model$chains)
  if (shares_predictor(model)) varying <- utils::head(varying, 1L)
  if (length(varying) > 1L) {
    abort("In continuous time, only one class may change with time.", "model")
  }
  cut_intervals(c(varying, model$chains)[[1L]], keys, spans, speeds)
}

#' @export
time_span.ergodic_mixture <- function(model, keys, speeds) {
  min(vapply(model$chains, time_span, 0, keys, speeds))
}

#' @export
core_model.ergodic_mixture <- function(model, keys = NULL, needed = TRUE,
                                       free = FALSE) {
  found <- if (shares_predictor(model)) {
    list(
      regime = seq_len(nrow(keys)), process = joined_regressions(model, keys)
    )
  } else {
    tabled_model(model, keys, needed, free)
  }
  process <- found$process
  size <- length(model$states)
  classes <- seq_along(model$chains)
  true <- seq_len(size * length(classes))
  from <- rep(seq_len(size), each = length(classes))
  starts <- list(from = from, to = (classes - 1L) * size + from)
  membership <- model[["membership"]]
  theta <- class_theta(model)
  own <- length(process$theta) + seq_along(theta)
  if (is.null(membership)) {
    process$initial <- cell_table(size, starts, 1, rep(own, size))
  } else {
    design <- term_matrix(membership$predictor, keys)
    map <- rep(c(rep(NA, ncol(design)), own), size)
    process$initial <- cell_table(size, starts, 1, map, design)
    found$regime <- seq_len(nrow(keys))
  }
  process$emission <- cell_table(
    length(true), list(from = true, to = latest_states(true, size))
  )
  process[c("direct", "n_recorded", "theta")] <-
    list(FALSE, size, c(process$theta, theta))
  list(regime = found$regime, process = process)
}

#' @export
absorbing_states.ergodic_mixture <- function(model) {
  Reduce(intersect, lapply(model$chains, absorbing_states))
}

#' @export
model_theta.ergodic_mixture <- function(model) {
  c(unlist(lapply(unname(model$chains), model_theta)), class_theta(model))
}

#' @export
with_theta.ergodic_mixture <- function(model, theta) {
  sizes <- lengths(lapply(model$chains, model_theta))
  parts <- split_theta(theta, c(sizes, length(theta) - sum(sizes)))
  model$chains[] <- Map(with_theta, model$chains, parts[seq_along(sizes)])
  own <- parts[[length(parts)]]
  if (is.null(model[["membership"]])) {
    model$shares[] <- with_log_chances(t(model$shares), own)
  } else {
    model$membership$coefficients[, -1L] <- own
  }
  model
}

#' @export
estimates.ergodic_mixture <- function(model) {
  classes <- names(model$chains)
  tables <- lapply(model$chains, estimates)
  membership <- model[["membership"]]
  shares <- if (is.null(membership)) {
    chance_estimates(t(model$shares), "share")
  } else {
    raw <- raw_coefficients(membership$coefficients, membership$predictor)
    new_estimates(
      NA_character_, rep(classes[-1L], each = nrow(raw)),
      membership$predictor$columns, c(raw[, -1L]), "identity"
    )
  }
  class <- c(rep(classes, vapply(tables, nrow, 0L)), shares$to)
  shares$to <- shares$from
  list2DF(
    c(list(class = class), data.table::rbindlist(c(tables, list(shares))))
  )
}
# nolint end

# The parameters of the shares of `model`.
class_theta <- function(model) {
  c(model[["membership"]]$coefficients[, -1L] %||% log(unname(model$shares)))
}

class_labels <- function(n) {
  paste("class", seq_len(n))
}
