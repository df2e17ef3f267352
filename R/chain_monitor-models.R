# Monitors of models that vary, remember or run in continuous time: the moves
# that the core is fed, and the strata in which it pools their contexts.

# A function's keys have no end, so they share this many strata.
function_strata <- 61L
# Lags are told apart at these multiples of the shortest mean stay.
lag_breaks <- c(0.25, 1, 4)
# Strata are merged until their tables have at most this many cells in all.
most_strata_cells <- 2^16

# The numbers of states and of strata in a monitor of `model`. A function that
# has not been called has no states yet, and gets the least of each.
strata_shape <- function(model) {
  size <- length(model$states)
  if (size == 0L) {
    return(c(1L, 1L))
  }
  members <- n_monitor_groups(model)
  wanted <- members * n_lag_bands(model) * size^(model_order(model) - 1L)
  as.integer(c(size, max(min(wanted, most_strata_cells %/% size^2), 1)))
}

n_lag_bands <- function(model) {
  if (traits(model)$continuous) length(lag_breaks) + 1L else 1L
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

# The groups into which a monitor sorts the keys of `model`.
n_monitor_groups <- function(model) {
  if (lists_members(model)) length(model_members(model)) else function_strata
}

# The stratum of each move of a monitor of `model`, from its `keys` (data
# frame), its `lag` (numeric) and its `history` (position). It depends on the
# context alone, so never on how the data were cut into updates.
move_strata <- function(model, keys, lag, history) {
  about <- traits(model)
  size <- length(model$states)
  group <- 0
  if (!is.null(about$by)) {
    # A running key would give each move a label of its own.
    running <- intersect(about$by, c("time", names(about$running)))
    if (about$continuous && !lists_members(model)) {
      keys[running] <- lapply(keys[running], \(x) floor(as.double(x)))
    }
    distinct <- distinct_keys(keys)
    group <- if (lists_members(model)) {
      transitions(model, distinct$keys, FALSE)$member - 1
    } else {
      hash_keys(distinct$keys)
    }
    group <- replace(group, is.na(group), 0)[distinct$ranks]
  }
  if (about$continuous) {
    fastest <- max(-diag(member_matrix(model_members(model)[[1L]])))
    group <- group * n_lag_bands(model) +
      findInterval(lag * fastest, lag_breaks)
  }
  stratum <- group * size^(about$order - 1L) + (history - 1) %/% size
  as.integer(stratum %% strata_shape(model)[2L] + 1)
}

# The moves of `records` as the core takes them for a monitor, without those
# among the first `carried` (number) codes, which it has had. NULL if there are
# none.
seen_moves <- function(records, carried) {
  rows <- records$rows
  if (nrow(rows) == 0L) {
    return(NULL)
  }
  model <- records$model
  new <- is.na(rows$source) | rows$source > carried
  # The stays of an absorbed path often lack their keys, and tell nothing.
  idle <- rows$state %in% records$absorbing &
    rowSums(is.na(take_rows(records$path_keys, rows$source))) > 0
  new <- new & !c(FALSE, idle[-length(idle)])
  counted <- !records$about$continuous && is_countable(records)
  moves <- if (counted) {
    table_moves(records, new)
  } else {
    predicted_moves(records, new)
  }
  if (length(moves$to) == 0L) {
    return(NULL)
  }
  before <- moves$row - 1L
  # The length of a dated stretch depends on how it ends, so it has no band.
  lag <- (rows$time[moves$row] - rows$time[before]) * !moves$dated
  moves$stratum <- move_strata(
    model, take_rows(records$keys, before), lag, moves$from
  )
  moves$from <- latest_states(moves$from, length(model$states))
  moves
}

# The moves of countable `records` that end at the rows `wanted` (logical). Each
# has its `row`, its history `from`, its state `to`, whether it is `dated`, and
# its `context` among the `rows` of a matrix of chances.
table_moves <- function(records, wanted) {
  rows <- records$rows
  row <- which(wanted & rows$sight == sights$visit)
  by <- records$about$by
  distinct <- distinct_keys(take_rows(records$keys[by], row - 1L))
  # An absorbed path's stays may have no keys, and then no chain.
  needed <- !rows$state[row - 1L] %in% records$absorbing
  found <- if (length(row) > 0L) {
    transitions(
      records$model, if (!is.null(by)) distinct$keys,
      tabulate(distinct$ranks[needed], nrow(distinct$keys)) > 0L
    )
  }
  member <- found$member[distinct$ranks]
  row <- row[!is.na(member)]
  if (length(row) == 0L) {
    return(NULL)
  }
  from <- rows$history[row - 1L]
  list(
    row = row, from = from, to = rows$state[row], dated = logical(length(row)),
    rows = stack_rows(found$matrices),
    context = (member[!is.na(member)] - 1L) * NROW(found$matrices[[1L]]) + from
  )
}

# The same for any `records`, from their one-step predictions. A stretch in
# which entries are dated is a move of its own, before any visit that ends it. A
# censored record is completed by a draw from the model, which leaves the
# evidence fair.
predicted_moves <- function(records, wanted) {
  rows <- records$rows
  if (nrow(rows) == 0L) {
    return(list())
  }
  size <- length(records$model$states)
  panel <- new_panel(records)
  cells <- expected_moves(panel, replace(panel$row, !wanted[panel$row], NA))
  dated <- records$about$continuous & cells$to %in% records$timed
  moves <- distinct_keys(list2DF(list(row = cells$stratum, visit = !dated)))
  context <- moves$ranks
  n <- nrow(moves$keys)
  chances <- matrix(0, n, size)
  chances[cbind(context, cells$to)] <- cells$expected
  from <- cells$from[match(seq_len(n), context)]
  to <- latest_states(from, size)
  dated <- !moves$keys$visit
  chances[cbind(which(dated), to[dated])] <- 1
  # The least of exponential waits picks each state in proportion to its share.
  seen <- which(cells$observed > 0)
  wait <- numeric(length(seen))
  shared <- cells$observed[seen] < 1
  wait[shared] <- stats::rexp(sum(shared)) / cells$observed[seen[shared]]
  seen <- seen[order(-wait)]
  to[context[seen]] <- cells$to[seen]
  impossible <- match(
    panel$row[attr(cells, "impossible")$stratum], moves$keys$row
  )
  impossible <- impossible[!is.na(impossible)]
  chances[cbind(impossible, to[impossible])] <- 0
  list(
    row = moves$keys$row, from = from, to = to, dated = dated, rows = chances,
    context = seq_len(n)
  )
}
