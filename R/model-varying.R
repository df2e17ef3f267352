# Chains that vary: one chain for each value of some keys, listed or computed.

# `chains` (list of models of one kind, on the same states) are taken on trust.
# `keys` (data frame of labels) has a row for each, and a column for each key.
# With `fun` (function of the keys), they are at most the first that it gave.
# The fields `running`, `breaks` and `after` are added where they apply.
new_varying_chain <- function(chains, keys, fun = NULL, start = NULL,
                              notes = NULL) {
  first <- if (length(chains) > 0L) chains[[1L]]
  new_stored(c("ergodic_varying_chain", "ergodic_model"),
    states = as.character(first$states), by = names(keys),
    chains = unname(chains), keys = keys, fun = fun,
    start = start %||% first$start, notes = as.character(notes)
  )
}

check_varying_chain <- function(x, arg) {
  x <- check_stored(x, arg, "varying_chain", {
    chains <- lapply(x$chains, check_model, arg)
    running <- x[["running"]]
    all(
      is_table_of(x$keys, x$by), nrow(x$keys) == length(chains),
      is.function(x$fun) || length(chains) > 0L,
      vapply(chains, \(chain) identical(chain$states, x$states), NA),
      is.null(running) || is.double(running) && all(names(running) %in% x$by),
      running > 0, is.finite(c(running, x[["breaks"]]))
    )
  })
  replace(x, "chains", list(chains))
}

# `x` (any value) as the chain called `name` (string) of a varying chain, whose
# `first` chain (model or NULL) sets the kind and the order of the states.
member_chain <- function(x, name, first) {
  chain <- as_model(x, name)
  if (!is.null(traits(chain)$by) || traits(chain)$latent) {
    abort_not_plain(chain, name)
  }
  if (is.null(first)) {
    return(chain)
  }
  field <- if (is.null(chain[["rates"]])) "matrix" else "rates"
  same_states <- identical(chain$states, first$states)
  if (!identical(dim(chain[[field]]), dim(first[[field]])) ||
    !setequal(chain$states, first$states) ||
    (!same_states && !is.null(chain[["order"]]))) {
    abort(c(
      "The chains of a varying chain must be of one kind, on the same states.",
      x = "{.arg {name}} is {describe(chain)} on {list_labels(chain$states)}.",
      x = "The first is {describe(first)} on {list_labels(first$states)}."
    ), "states")
  }
  if (!same_states) {
    own <- chain
    chain <- as_known(chain)
    chain[[field]] <- chain[[field]][first$states, first$states, drop = FALSE]
    chain$states <- first$states
    chain <- derived_from(chain, own, "member_chain", name, as_known(first))
  }
  chain
}

# For each row of `keys` (data frame), its chain in `model`, or NA.
match_keys <- function(keys, model) {
  labels <- Map(c, model$keys, key_labels(keys[model$by]))
  ranks <- key_ranks(list2DF(labels))
  known <- nrow(model$keys)
  match(ranks[known + seq_len(nrow(keys))], ranks[seq_len(known)])
}

# The chain that the function of `model` gives at the first row of `keys`, or
# NULL if it fails there and that is not `needed` (logical).
computed_chain <- function(model, keys, needed = TRUE) {
  key <- lapply(keys[model$by], function(values) {
    if (is.factor(values)) as_label(values[1L]) else values[1L]
  })
  name <- function() paste0("chains(", key_text(list2DF(key)), ")")
  failed <- function(error) {
    if (!needed) {
      return(NULL)
    }
    if (inherits(error, "ergodic_error")) stop(error)
    abort(
      c("{.code {name()}} failed.", x = "{conditionMessage(error)}"), "model"
    )
  }
  first <- if (length(model$chains) > 0L) model$chains[[1L]]
  tryCatch(member_chain(do.call(model$fun, key), name(), first), error = failed)
}

# Like transitions(), with the `chains` themselves.
chains_for <- function(model, keys, needed = TRUE) {
  if (!is.null(model$fun)) {
    return(computed_chains(with_states(model, keys), keys, needed))
  }
  member <- match_keys(listed_keys(model, keys), model)
  lacking <- is.na(member) & needed
  if (any(lacking)) {
    keys <- take_rows(keys[model$by], lacking)
    abort(c(
      "The model has no matrix for
       {list_some(unique(key_text(keys)), 3L, quoted)}.",
      i = "It has one for {list_some(key_text(model$keys), 6L, quoted)}.",
      i = "Keys are matched by label. A move has those of the row where it
           begins. A forecast may go on by {.arg after}."
    ), "key")
  }
  list(chains = model$chains, member = member)
}

computed_chains <- function(model, keys, needed) {
  distinct <- distinct_keys(keys[model$by])
  size <- nrow(distinct$keys)
  needed <- tabulate(distinct$ranks[needed], size) > 0L
  check_memory(
    size * as.double(utils::object.size(model$chains[[1L]])),
    paste("A chain for each of", count_of(size, "key")),
    "Round or group the covariates."
  )
  chains <- vector("list", size)
  for (i in cli::cli_progress_along(chains, "Computing the chains")) {
    chains[i] <- list(
      computed_chain(model, take_rows(distinct$keys, i), needed[i])
    )
  }
  found <- lengths(chains) > 0L
  list(
    chains = if (any(found)) chains[found] else model$chains,
    member = replace(cumsum(found), !found, NA)[distinct$ranks]
  )
}

# `keys` with each running key as the listed `model` has it. Past the last, it
# goes on as `model$after` says. Rates hold from one listed key to the next.
listed_keys <- function(model, keys) {
  continuous <- traits(model)$continuous
  for (key in intersect(model$by, c(clock_keys, names(model[["running"]])))) {
    listed <- listed_values(model, key, keys[[key]])
    if (is.null(listed) || !continuous && is.null(model[["after"]])) next
    x <- as.double(keys[[key]])
    x <- switch(model[["after"]] %||% "",
      hold = pmin(x, max(listed$values)),
      cycle = listed$values[1L] +
        (x - listed$values[1L]) %% (listed$end - listed$values[1L]),
      x
    )
    at <- if (continuous) {
      findInterval(x, c(listed$values, listed$end), rightmost.closed = TRUE)
    } else {
      match(signif(x, 12L), listed$values)
    }
    keys[[key]] <- ifelse(at %in% seq_along(listed$values),
      listed$labels[pmax(at, 1L)], as_label(keys[[key]])
    )
  }
  keys
}

# The rising `values` that `model` lists for `key` (string), on the scale of the
# vector `like`, with their `labels`. The last holds until `end`, which is for
# as long as the one before. NULL if they are not times or numbers.
listed_values <- function(model, key, like) {
  labels <- unique(model$keys[[key]])
  values <- if (inherits(like, "Date")) {
    as.Date(labels, optional = TRUE)
  } else if (inherits(like, "POSIXct")) {
    as.POSIXct(labels, attr(like, "tzone")[1L] %||% "", optional = TRUE)
  } else if (is.numeric(like)) {
    suppressWarnings(as.numeric(labels))
  }
  if (is.null(values) || anyNA(values)) {
    return(NULL)
  }
  labels <- labels[order(values)]
  values <- sort(as.double(values))
  gaps <- c(1, diff(values))
  list(values = values, labels = labels, end = max(values) + gaps[length(gaps)])
}

# The times at which the listed `model` changes, as values of `key` (string) up
# to `last` (number). `like` is as in listed_values().
listed_breaks <- function(model, key, like, last) {
  listed <- listed_values(model, key, like)
  if (is.null(listed) || !identical(model[["after"]], "cycle")) {
    return(as.double(c(listed$values, listed$end)))
  }
  period <- listed$end - listed$values[1L]
  rounds <- (c(min(as.double(like)), last) - listed$values[1L]) %/% period
  check_memory(8 * length(listed$values) * diff(rounds), "So many cycles")
  c(outer(listed$values, period * (rounds[1L]:rounds[2L]), `+`))
}

# nolint start: object_name_linter.
#' @export
check_model.ergodic_varying_chain <- function(model, arg) {
  check_varying_chain(model, arg)
}

#' @export
traits.ergodic_varying_chain <- function(model) {
  first <- if (length(model$chains) > 0L) traits(model$chains[[1L]])
  about <- new_traits(model,
    continuous = isTRUE(first$continuous), order = first$order %||% 1L,
    by = model$by, running = model[["running"]]
  )
  about$estimated <- about$estimated ||
    any(vapply(model$chains, is_estimate, NA))
  about
}

#' @export
transitions.ergodic_varying_chain <- function(model, keys = NULL,
                                              needed = TRUE) {
  found <- chains_for(model, keys, needed)
  list(matrices = lapply(found$chains, member_matrix), member = found$member)
}

#' @export
cut_intervals.ergodic_varying_chain <- function(model, keys, spans, speeds) {
  speeds <- speeds[speeds != 0]
  if (length(speeds) > 0L && !is.null(model$fun)) {
    return(follow_rates(keys, spans, speeds, model[["breaks"]], function(key) {
      computed_chain(model, key, needed = FALSE)$rates
    }))
  }
  cuts <- Map(function(key, speed) {
    values <- keys[[key]]
    last <- max(as.double(values) + speed * spans)
    crossings(values, spans, speed, listed_breaks(model, key, values, last))
  }, names(speeds), speeds)
  cut_pieces(keys, spans, speeds, cuts)
}

#' @export
time_span.ergodic_varying_chain <- function(model, keys, speeds) {
  if (!is.null(model$fun)) {
    return(Inf)
  }
  cycles <- identical(model[["after"]], "cycle")
  spans <- vapply(names(speeds)[speeds != 0], function(key) {
    listed <- listed_values(model, key, keys[[key]])
    from <- if (cycles) listed$values[1L] else as.double(keys[[key]])
    c((listed$end - from) / speeds[[key]], 1)[1L]
  }, 0)
  if (cycles && length(unique(spans)) > 1L) {
    abort("Keys that run together must list cycles of one length.", "key")
  }
  if (is.null(model[["after"]])) min(spans) else max(spans)
}

#' @export
core_model.ergodic_varying_chain <- function(model, keys = NULL, needed = TRUE,
                                             free = FALSE) {
  tabled_model(model, keys, needed, free)
}

#' @export
absorbing_states.ergodic_varying_chain <- function(model) {
  Reduce(intersect, lapply(model$chains, absorbing_states))
}

#' @export
with_states.ergodic_varying_chain <- function(model, keys) {
  if (length(model$chains) > 0L) {
    return(model)
  }
  first <- computed_chain(model, keys)
  model$chains <- list(first)
  model$keys <- key_labels(take_rows(keys[model$by], 1L))
  model$states <- first$states
  model["start"] <- list(model$start %||% first$start)
  model
}

#' @export
model_members.ergodic_varying_chain <- function(model) {
  model$chains
}

#' @export
with_members.ergodic_varying_chain <- function(model, members,
                                               convert = identity) {
  fun <- model$fun
  if (!is.null(fun) && !identical(convert, identity)) {
    first <- if (length(model$chains) > 0L) model$chains[[1L]]
    own <- fun
    fun <- function(...) convert(member_chain(own(...), "chains", first))
  }
  result <- new_varying_chain(members, model$keys, fun, notes = model$notes)
  fields <- intersect(c("running", "breaks", "after"), names(model))
  result[fields] <- unclass(model)[fields]
  inherit_from(result, model)
}

#' @export
as_known.ergodic_varying_chain <- function(model) {
  with_members(model, lapply(model$chains, as_known))
}
# nolint end
