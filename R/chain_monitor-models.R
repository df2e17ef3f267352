# Monitors of models that vary, remember or run in continuous time: the moves
# that the core is fed, and the strata in which it pools their contexts.

# A function's keys have no end, so they share this many strata.
function_strata <- 61L
# Lags are told apart at these multiples of the shortest mean stay.
lag_breaks <- c(0.25, 1, 4)
# Strata are merged until their tables have at most this many cells in all.
most_strata_cells <- 2^16

# `model` without the data of any fit, which a monitor has no use for.
bare_model <- function(model) {
  bare <- if (is_varying(model)) {
    new_varying_chain(lapply(model$chains, bare_model), model$keys, model$fun)
  } else if (is_continuous(model)) {
    new_continuous_chain(model$rates)
  } else if (is_plain(model)) {
    new_chain(model$matrix)
  } else {
    new_higher_order_chain(model$matrix, model$states, model$order)
  }
  if (is_estimate(model)) bare$estimated <- TRUE
  bare
}

# The numbers of states and of strata in a monitor of `model`. A function that
# has not been called has no states yet, and gets the least of each.
strata_shape <- function(model) {
  size <- length(model$states)
  if (size == 0L) {
    return(c(1L, 1L))
  }
  members <- if (is.null(model[["fun"]])) {
    max(length(model[["chains"]]), 1L)
  } else {
    function_strata
  }
  wanted <- members * n_lag_bands(model) * size^(model_order(model) - 1L)
  as.integer(c(size, max(min(wanted, most_strata_cells %/% size^2), 1)))
}

n_lag_bands <- function(model) {
  if (is_continuous(model)) length(lag_breaks) + 1L else 1L
}

# The stratum of each move of `model` (a monitor's), from the position of its
# `regime` in `keys` (data frame) and that of its `history`. It depends on the
# context alone, so never on how the data were cut into updates.
move_strata <- function(model, keys, regime, history) {
  size <- length(model$states)
  member <- if (!is_varying(model)) {
    numeric(nrow(keys))
  } else if (is.null(model$fun)) {
    match_keys(keys, model) - 1
  } else {
    hash_keys(keys[model$by])
  }
  band <- if (is_continuous(model)) {
    findInterval(keys$lag * max(-diag(first_chain(model)$rates)), lag_breaks)
  }
  group <- member * n_lag_bands(model) + (band %||% 0)
  stratum <- group[regime] * size^(model_order(model) - 1L) +
    (history - 1) %/% size
  as.integer(stratum %% strata_shape(model)[2L] + 1)
}

# A number below `function_strata` for each row of `keys` (data frame). The text
# is read as digits, so that consecutive whole numbers differ.
hash_keys <- function(keys) {
  text <- enc2utf8(do.call(paste, unname(key_labels(keys))))
  add_digit <- function(sum, digit) (10 * sum + digit) %% function_strata
  vapply(text, function(key) {
    Reduce(add_digit, as.integer(charToRaw(key)) - utf8ToInt("0"), 0)
  }, 0, USE.NAMES = FALSE)
}

# The moves of `matched`, from match_paths(), as the core takes them for a
# monitor of `model`. NULL if there are none.
seen_moves <- function(matched, model) {
  at <- which(matched$seen)
  if (length(at) == 0L) {
    return(NULL)
  }
  keys <- take_rows(matched$keys, at)
  # An absorbed path's stays may have no keys, and then no chain.
  if (is_varying(model) && !has_some_chain(matched$model, keys)) {
    return(NULL)
  }
  regimes <- find_regimes(matched$model, keys)
  at <- at[!is.na(regimes$ranks)]
  regime <- regimes$ranks[!is.na(regimes$ranks)]
  table <- regimes$table
  list(
    table = table, to = matched$paths$codes[at + 1L],
    context = (regime - 1L) * n_histories(table) + matched$history[at],
    stratum = move_strata(model, table$regimes, regime, matched$history[at])
  )
}

# Does `model` (varying chain) give a chain for any row of `keys` (data frame)?
has_some_chain <- function(model, keys) {
  keys <- distinct_keys(keys)$keys
  any(!is.na(match_keys(keys, model))) ||
    any(!is.na(match_keys(keys, tabulate_chains(model, keys, needed = FALSE))))
}
