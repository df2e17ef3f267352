# The data of one update of a model's monitor, and what carries over from it.
#
# A `stream` (list) has the `paths`, the `keys` of their rows, the `steps` that
# its last path has made, and how many rows were `carried` from the last update.
# A `tail` (list) is what a path needs to go on: the `states`, `times` and
# `keys` of its last rows, its `steps`, the `time` and `period` of its last
# row, whether times were `given`, and its `clock`.

# The stream of `paths` (trajectories), which all begin anew, for `model`.
new_stream <- function(paths, model) {
  list(
    paths = paths, keys = path_keys(paths, model[["by"]]),
    steps = paths$lengths[length(paths$lengths)], carried = 0L
  )
}

# The stream of one `path` (trajectories) with the user's `times` and
# `covariates`, which goes on from `tail` (or NULL).
continue_stream <- function(path, model, tail, times, covariates) {
  size <- length(path$codes)
  path$first <- (tail$period %||% 0) + 1
  path["times"] <- list(check_stream_times(times, size, model, tail))
  path["covariates"] <- list(check_stream_covariates(covariates, size, model))
  path$clock <- tail$clock
  stream <- new_stream(path, model)
  stream$given <- !is.null(times)
  if (is.null(tail)) {
    return(stream)
  }
  keys <- plain_keys(stream$keys)
  if ("step" %in% names(keys)) keys$step <- keys$step + tail$steps
  carried <- length(tail$states)
  # In continuous time, missing states may have passed since the last visit.
  if (stream$given || tail$given || traits(model)$continuous) {
    path$times <- c(tail$times, row_times(path))
  }
  path$states <- union(path$states, tail$states[!is.na(tail$states)])
  path$codes <- c(match(tail$states, path$states), path$codes)
  path$first <- path$first - carried
  path$lengths <- path$lengths + carried
  path$covariates <- NULL
  list(
    paths = path, keys = list2DF(Map(c, tail$keys, keys), size + carried),
    steps = tail$steps + size, carried = carried, given = stream$given
  )
}

# The tail of the last path of `stream`, for `model`. NULL if that is empty.
stream_tail <- function(stream, model) {
  paths <- stream$paths
  size <- paths$lengths[length(paths$lengths)]
  if (size == 0) {
    return(NULL)
  }
  rows <- length(paths$codes) - size + seq_len(size)
  # A likelihood that passes through missing states goes on from the last known.
  known <- rows[!is.na(paths$codes[rows])]
  filters <- traits(model)$continuous || is.character(paths$recording$timed)
  n_carried <- model_order(model) + if (filters && length(known) > 0L) {
    max(rows) - max(known)
  } else {
    0
  }
  rows <- utils::tail(rows, n_carried)
  times <- row_times(paths)
  time <- times[length(times)]
  period <- paths$first[length(paths$lengths)] + size - 1
  list(
    states = paths$states[paths$codes[rows]], times = times[rows],
    keys = plain_keys(take_rows(stream$keys, rows)), steps = stream$steps,
    time = time, period = if (is.null(paths$clock)) time else period,
    clock = paths$clock,
    given = stream$given %||% !is.null(paths$times)
  )
}

# Is `tail` (any value) NULL, or a tail for `model`?
is_sound_tail <- function(tail, model) {
  is.null(tail) || all(
    is.na(tail$states) | tail$states %in% model$states,
    length(tail$times) == length(tail$states), is.finite(tail$times),
    identical(as.character(names(tail$keys)), as.character(model[["by"]])),
    nrow(tail$keys) == length(tail$states), is_number(tail$steps),
    is_number(tail$time), is_number(tail$period),
    isTRUE(tail$given) || isFALSE(tail$given)
  )
}

# `keys` (data frame) with labels for factors and doubles for integers, so that
# those of different updates can be joined.
plain_keys <- function(keys) {
  keys[] <- lapply(keys, function(key) {
    if (is.factor(key)) as_label(key) else if (is.integer(key)) key + 0 else key
  })
  keys
}

# The user's `times` (or NULL) for `size` (number) states that follow `tail`.
check_stream_times <- function(times, size, model, tail) {
  if (is.null(times)) {
    uses_times <- traits(model)$continuous || "time" %in% model[["by"]]
    if (uses_times && isTRUE(tail$given)) {
      abort(c(
        "{.arg times} is needed, since this path had times so far.",
        i = "Its last time was {as_label(tail$time)}."
      ), "time")
    }
    return(NULL)
  }
  if (!is.numeric(times) || length(times) != size || !all(is.finite(times))) {
    abort(c(
      "{.arg times} must have a finite number for each state in {.arg x}.",
      x = "It is {describe(times)}, for {count_of(size, 'state')}."
    ), "time")
  }
  if (is.unsorted(c(tail$time, times), strictly = TRUE)) {
    abort(c(
      "{.arg times} must increase along a path.",
      i = if (!is.null(tail)) {
        "Its last time was {as_label(tail$time)}. To begin another, use
         {.code new_path = TRUE}."
      }
    ), "time")
  }
  as.double(times)
}

# Refuses the times that the user gave with `stream`, unless they count periods.
check_consecutive <- function(stream) {
  if (!isTRUE(stream$given)) {
    return(invisible())
  }
  times <- stream$paths$times
  step <- period_length(stream$paths)
  skip <- match(FALSE, abs(diff(times) / step - 1) < interval_tolerance)
  if (!is.na(skip)) {
    abort(c(
      "{.arg times} must rise by {as_label(step)} at each step of this model.",
      x = "They go from {as_label(times[skip])} to
           {as_label(times[skip + 1L])}.",
      i = "Give a period that was not seen the state {.code NA}."
    ), "time")
  }
}

# The user's `covariates` (or NULL) of `size` (number) states, as a data frame.
check_stream_covariates <- function(covariates, size, model) {
  needed <- setdiff(model[["by"]], c("time", "step"))
  if (is.null(covariates) && length(needed) == 0L) {
    return(NULL)
  }
  if (length(needed) == 0L) {
    abort("This model has no use for {.arg covariates}.", "covariate")
  }
  if (!is.list(covariates) || !setequal(names(covariates), needed) ||
    anyDuplicated(names(covariates))) {
    abort(c(
      "{.arg covariates} must be a list or data frame of just {.val {needed}}.",
      x = "It is {describe(covariates)}.",
      x = if (!is.null(names(covariates))) "It has {.val {names(covariates)}}."
    ), "covariate")
  }
  fits <- vapply(covariates, \(x) is.atomic(x) && length(x) %in% c(1, size), NA)
  if (!all(fits)) {
    abort(
      "The covariate {.val {names(covariates)[!fits][1L]}} must have one value,
       or one for each state in {.arg x}.", "covariate"
    )
  }
  list2DF(lapply(covariates, rep, length.out = size))
}

# Raises `error`, which names a row of `stream`, with how those are numbered.
explain_rows <- function(error, stream) {
  if (stream$carried > 0L) {
    error$body <- c(error$body, i = paste0(
      "The count of rows starts with ", stream$carried, " from the last ",
      "update. To leave that behind, use `new_path = TRUE`."
    ))
    stop(error)
  }
}
