# Chains that vary: one chain for each value of some keys, listed or computed.

# `chains` (list of models of one kind, on the same states) are taken on trust.
# `keys` (data frame of labels) has a row for each, and a column for each key.
# With `fun` (function of the keys), they are only those seen so far.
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
  check_stored(x, arg, "varying_chain", {
    for (chain in x$chains) as_fixed_model(chain, arg)
    is_table_of(x$keys, x$by) && nrow(x$keys) == length(x$chains) &&
      (is.function(x$fun) || length(x$chains) > 0L) &&
      all(vapply(x$chains, \(chain) identical(chain$states, x$states), NA))
  })
}

# `x` (the argument `arg`) as a checked model that does not vary.
as_fixed_model <- function(x, arg) {
  if (is_foreign_rates(x)) {
    build_continuous_chain(x, arg)
  } else if ("ergodic_continuous_chain" %in% class(x)) {
    check_continuous_chain(x, arg)
  } else if ("ergodic_higher_order_chain" %in% class(x)) {
    check_higher_order_chain(x, arg)
  } else {
    as_chain(x, arg)
  }
}

# `x` (any value) as the chain called `name` (string) of a varying chain, whose
# `first` chain (model or NULL) sets the kind and the order of the states.
member_chain <- function(x, name, first) {
  chain <- as_fixed_model(x, name)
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
    chain[[field]] <- chain[[field]][first$states, first$states, drop = FALSE]
    chain$states <- first$states
  }
  chain
}

key_labels <- function(keys) {
  list2DF(lapply(keys, as_label))
}

# Each row of `keys` (data frame) as text such as "age = 50, sex = f".
key_text <- function(keys) {
  pairs <- Map(paste, names(keys), "=", key_labels(keys))
  do.call(paste, c(unname(pairs), sep = ", "))
}

# For each row of `keys` (data frame), its chain in `model`, or NA.
match_keys <- function(keys, model) {
  labels <- Map(c, model$keys, key_labels(keys[model$by]))
  ranks <- key_ranks(list2DF(labels))
  known <- nrow(model$keys)
  match(ranks[known + seq_len(nrow(keys))], ranks[seq_len(known)])
}

# `model` (varying chain), with a chain for each row of `keys` (data frame) if
# its function can give one. Unless they are `needed` (logical), keys at which
# the function fails are left without.
tabulate_chains <- function(model, keys, needed = TRUE) {
  new <- if (!is.null(model$fun)) is.na(match_keys(keys, model))
  if (!any(new)) {
    return(model)
  }
  keys <- take_rows(keys[model$by], new)
  keys <- keys[!duplicated(key_ranks(key_labels(keys))), , drop = FALSE]
  first <- if (length(model$chains) > 0L) model$chains[[1L]]
  chains <- vector("list", nrow(keys))
  names <- paste0("chains(", key_text(keys), ")")
  for (i in cli::cli_progress_along(chains, "Computing the chains")) {
    chains[i] <- list(call_for_chain(
      model$fun, keys[i, , drop = FALSE], names[i], first, needed
    ))
    if (is.null(first) && !is.null(chains[[i]])) {
      first <- chains[[i]]
      check_memory(
        nrow(keys) * as.double(utils::object.size(first)),
        paste("A chain for each of", count_of(nrow(keys), "key")),
        "Round or group the covariates."
      )
    }
  }
  found <- lengths(chains) > 0L
  new_varying_chain(
    c(model$chains, chains[found]),
    rbind(model$keys, key_labels(keys[found, , drop = FALSE])),
    model$fun, model$start, model$notes
  )
}

# The chain that `fun` gives at `key` (data frame of one row). `name` and
# `first` are as in member_chain(), and `needed` as in tabulate_chains().
call_for_chain <- function(fun, key, name, first, needed) {
  key <- lapply(key, \(value) if (is.factor(value)) as_label(value) else value)
  failed <- function(error) {
    if (!needed) {
      return(NULL)
    }
    if (inherits(error, "ergodic_error")) stop(error)
    abort(c("{.code {name}} failed.", x = "{conditionMessage(error)}"), "model")
  }
  tryCatch(member_chain(do.call(fun, key), name, first), error = failed)
}

# For each row of `keys` (data frame), its chain in `model` (varying chain).
find_chains <- function(model, keys) {
  found <- match_keys(keys, model)
  if (anyNA(found)) {
    keys <- take_rows(keys[model$by], is.na(found))
    abort(c(
      "The model has no matrix for
       {list_some(unique(key_text(keys)), 3L, quoted)}.",
      i = "It has one for {list_some(key_text(model$keys), 6L, quoted)}.",
      i = "Keys are matched by label. A move has those of the row where it
           begins."
    ), "key")
  }
  found
}
