# Data as a model sees them. Every likelihood, test, monitor and simulation
# reads its data here, so all obey one recording.
#
# "Records" are a list of:
# - the `model`, and the `paths` on its states;
# - `rows` (data frame), unit by unit: each has its `unit`, its `time`, its
#   `source` among the codes of the paths or NA, and what is learnt there. That
#   is a `sight` and a `record`, with `watched`, all as in the core's Row;
# - `keys` (data frame), which hold from each row to the next, rising at
#   `speeds`;
# - `units` (data frame): each is a `path` with a `weight`, stands for `n`
#   alike, and has the rows from `begin` to `last`. After `end` it only stays
#   absorbed;
# - `sets`: the states that each record past the last state may mean;
# - `timed`: the positions of the states whose entry is never missed.

# The records of `paths` (trajectories, the argument `arg`) for `model`. In
# discrete time, a move `across_gaps` (logical) counts if that is asked for, or
# if the recording or the model needs it. `keys` (data frame) has those of each
# code. A move that begins without them is refused, or if the records `skip`
# (logical) such moves, left out. With `whole` (logical), no row is left out for
# saying nothing. There may be no unit.
read_records <- function(paths, model, arg = "x", across_gaps = FALSE,
                         keys = path_keys(paths, traits(model)$by),
                         skip = FALSE, whole = FALSE) {
  check_records_size(length(paths$codes))
  model <- with_path_states(model, paths, keys)
  about <- traits(model)
  paths <- paths_on_states(paths, model$states, arg)
  records <- list(
    model = model, about = about, paths = paths, path_keys = keys,
    absorbing = absorbing_states(model), timed = timed_states(paths, about),
    sets = lapply(
      unname(paths$recording$censored), function(labels) {
        sort(match_states(labels, model$states, "censored", "the model"))
      }
    ),
    speeds = record_speeds(paths, keys, about)
  )
  records$filters <- across_gaps || about$continuous || about$latent ||
    length(records$timed) > 0L || !is.null(paths$sets)
  if (skip && anyNA(keys)) {
    records$unkeyed <- !stats::complete.cases(keys) &
      paths$codes %in% setdiff(seq_along(model$states), records$absorbing)
  }
  records <- with_sights(records, followed_rows(records))
  records <- with_units(records, whole)
  if (!skip) check_move_keys(records)
  records$keys <- row_keys(records)
  records
}

# The rows that `records` (so far without any) follow: the `path`, `source`,
# `time`, `state`, `set` and `history` of each. Each path's begin at the first
# from which the model can go on, and reach to its `until` if that matters.
followed_rows <- function(records) {
  paths <- records$paths
  about <- records$about
  size <- length(paths$codes)
  rows <- list2DF(list(
    path = path_numbers(paths), source = seq_len(size), time = row_times(paths),
    state = paths$codes, set = paths$sets %||% rep(NA_integer_, size),
    history = path_histories(paths, about$order)
  ))
  usable <- !is.na(rows$history) | about$draws_first
  if (!is.null(records$unkeyed)) {
    usable <- usable & stats::complete.cases(records$path_keys)
  }
  kept <- last_true(usable) > rep.int(
    cumsum(paths$lengths) - paths$lengths, paths$lengths
  )
  # Only a calendar needs a row for each period in continuous time.
  if (about$continuous && !is.null(paths$filled) &&
    (!"time" %in% about$by || "time" %in% names(records$speeds))) {
    kept <- kept & !paths$filled
  }
  if (!all(kept)) rows <- take_rows(rows, kept)
  if (length(records$timed) == 0L || is.null(paths$until)) {
    return(rows)
  }
  last <- which(ends_run(rows$path))
  left <- paths$until[rows$path[last]] - rows$time[last]
  stride <- if (about$continuous) left else step_time(paths)
  n <- ifelse(left > 0, floor(left / stride + 1e-6), 0)
  check_records_size(sum(n) + nrow(rows))
  insert_rows(rows, "path", list(
    path = rep.int(rows$path[last], n),
    time = rep.int(rows$time[last], n) +
      rep.int(rep_len(stride, length(n)), n) * sequence(n)
  ))
}

# `rows` (data frame) with the rows `extra` (list of some of its columns) among
# them, sorted by the column `by` (string) and by time. What they lack is NA.
insert_rows <- function(rows, by, extra) {
  size <- length(extra$time)
  if (size == 0L) {
    return(rows)
  }
  rows <- list2DF(Map(function(column, name) {
    c(column, rep_len(extra[[name]] %||% NA, size))
  }, rows, names(rows)))
  take_rows(rows, order(rows[[by]], rows$time, method = "radix"))
}

# `records` with these `rows` (from followed_rows()), and what is learnt at
# each.
with_sights <- function(records, rows) {
  about <- records$about
  size <- length(records$paths$states)
  first <- begins_run(rows$path)
  before <- function(x) replace(c(NA, x[-length(x)]), first, NA)
  if (anyNA(rows$state) && !about$continuous) {
    # A path that is absorbed stays so, whether or not it is seen.
    latest <- rows$state[pmax(last_true(!is.na(rows$state) | first), 1L)]
    held <- is.na(rows$state) & is.na(rows$set) &
      latest %in% intersect(records$absorbing, records$timed)
    rows$state[held] <- latest[held]
  }
  known <- !is.na(rows$state)
  rows$record <- replace(rows$state, !known, size + rows$set[!known])
  sight <- rep.int(sights$visit, nrow(rows))
  rows$watched <- rep.int(TRUE, nrow(rows))
  lost <- FALSE
  if (!records$filters) {
    lost <- is.na(before(rows$history)) | !known
  } else if (length(records$timed) == size && about$continuous) {
    rows$watched <- !is.na(before(rows$state))
    lost <- !rows$watched & !about$latent
  } else if (length(records$timed) > 0L && !about$continuous) {
    records$sets <- c(records$sets, list(setdiff(seq_len(size), records$timed)))
    rows$record[is.na(rows$record)] <- size + length(records$sets)
  }
  if (!is.null(records$unkeyed)) {
    latest <- rows$source[pmax(last_true(known), 1L)]
    skipped <- before(records$unkeyed[latest]) %in% TRUE
    # A hidden state cannot begin afresh, so its keys are carried over.
    lost <- lost | skipped & !about$latent
  }
  sight[is.na(rows$record)] <- sights$pass
  if (about$continuous && length(records$timed) > 0L) {
    latest <- before(rows$state[pmax(last_true(known | first), 1L)])
    enters <- rows$state %in% records$timed & rows$state != latest
    sight[which(enters & rows$watched)] <- sights$entry
  }
  sight[lost] <- sights$gap
  rows$sight <- sight
  if (about$draws_first) {
    # Each path starts from the model's own distribution, and is then seen.
    rows <- take_rows(rows, rep.int(seq_along(first), 1L + first))
    starts <- begins_run(rows$path)
    rows$record[starts] <- 1L
  } else {
    starts <- first | lost & !is.na(rows$history)
    rows$record[starts] <- rows$history[starts]
  }
  rows$sight[starts] <- sights$start
  records$rows <- rows
  records
}

# `records` without the rows after the last that says anything of each path, and
# with their units.
with_units <- function(records, whole = FALSE) {
  rows <- records$rows
  watching <- records$about$continuous && length(records$timed) > 0L
  tells <- whole | rows$sight <= sights$entry & !begins_run(rows$path) |
    watching & rows$sight == sights$pass & rows$watched
  last <- integer(length(records$paths$lengths))
  last[rows$path[tells]] <- which(tells)
  kept <- seq_along(tells) <= last[rows$path]
  if (!all(kept)) rows <- take_rows(rows, kept)
  begin <- which(begins_run(rows$path))
  last <- c(begin[-1L] - 1L, nrow(rows))[seq_along(begin)]
  path <- rows$path[begin]
  rows$unit <- rep.int(seq_along(begin), last - begin + 1L)
  rows$path <- rows$set <- NULL
  end <- last
  final <- rows$state[pmax(last_true(!is.na(rows$state))[last], begin)]
  absorbed <- which(final %in% records$absorbing)
  if (length(absorbed) > 0L) {
    moving <- (rows$state != final[rows$unit]) %in% TRUE
    seen <- which(!is.na(rows$state))
    after <- pmax(last_true(moving)[last], begin - 1L)
    end[absorbed] <- seen[findInterval(after[absorbed], seen) + 1L]
  }
  records$rows <- rows
  records$units <- list2DF(list(
    path = path, begin = begin, end = end, last = last,
    weight = records$paths$weights[path] %||% rep(1, length(path)),
    n = rep(1, length(path))
  ))
  records
}

# `records` with the rows `extra` (list, as for insert_rows()), and their keys.
# They move no unit's `end`. One without a `sight` only cuts a stretch of time.
with_more_rows <- function(records, extra) {
  if (length(extra$time) == 0L) {
    return(records)
  }
  rows <- records$rows
  rows$ends <- seq_len(nrow(rows)) %in% records$units$end
  rows <- insert_rows(rows, "unit", c(extra, list(ends = FALSE)))
  records$units$end <- which(rows$ends)
  records$units$begin <- which(begins_run(rows$unit))
  records$units$last <- which(ends_run(rows$unit))
  rows$ends <- NULL
  # A row that only cuts a stretch of time is as watched as the rest of it.
  cut <- which(is.na(rows$sight))
  told <- which(!is.na(rows$sight))
  following <- told[findInterval(cut, told) + 1L]
  rows$watched[cut] <- rows$watched[following]
  rows$sight[cut] <- ifelse(
    rows$sight[following] %in% c(sights$start, sights$gap),
    sights$gap, sights$pass
  )
  records$rows <- rows
  records$keys <- row_keys(records)
  records
}

# `records` in continuous time, with a row wherever a unit passes one of
# `breaks` (rising numbers) on the `clock` (numeric, by row).
cut_records <- function(records, clock, breaks) {
  rows <- records$rows
  spans <- replace(c(diff(rows$time), 0), records$units$last, 0)
  cuts <- crossings(clock, spans, 1, breaks)
  with_more_rows(records, list(
    unit = rows$unit[cuts$interval],
    time = rows$time[cuts$interval] + cuts$offset
  ))
}
