# The matrices that take a model from its start to each of some later times.
# Every forecast, passage time, reward and power gets them here.

# The rising times that the user's `steps` or `times` ask for. `width` (number)
# values will be kept for each. The model moves `lag` (number) steps at once.
asked_times <- function(steps, times, width, lag = 1) {
  if (is.null(steps) == is.null(times)) {
    abort("Give {.arg steps} or {.arg times}, and not both.")
  }
  if (!is.null(steps)) {
    if (is.numeric(steps) && (length(steps) > 1L || isTRUE(steps %% 1 > 0))) {
      abort(c(
        "{.arg steps} must be one whole number.",
        i = "For chosen steps, or for any times of a chain in continuous time,
             use {.arg times}."
      ))
    }
    steps <- check_whole(steps, 0, .Machine$integer.max - 1)
  } else if (!rises_strictly(times) || times[1L] < 0 || max(times) > 2^53) {
    abort(c(
      "{.arg times} must be rising numbers, and not negative.",
      x = "It is {describe(times)}."
    ), "time")
  }
  n_rows <- if (is.null(steps)) length(times) else steps + 1
  check_memory(
    (8 * width + 120) * n_rows + 64 * width,
    paste("A table of", count_of(n_rows, "row"), "by", format_count(width)),
    "Keep fewer rows with `times`."
  )
  as.double(times %||% unique(c(seq(0, steps, lag), steps)))
}

rises_strictly <- function(x) {
  is.numeric(x) && length(x) > 0L && is.null(dim(x)) && all(is.finite(x)) &&
    !is.unsorted(x, strictly = TRUE)
}

# The "outlook" of `model` from the user's `at` and `after`: the `model` with
# its states known, `at` as a list with an element for each key, and `after`.
new_outlook <- function(model, at = NULL, after = NULL) {
  about <- traits(model)
  by <- about$by
  if (is.null(by)) {
    given <- names(Filter(Negate(is.null), list(at = at, after = after)))
    if (length(given) > 0L) {
      abort("{.arg {given}} {?is/are} for a chain that varies, and this one
             does not.")
    }
    return(list(model = model))
  }
  sound <- function(x) is.atomic(x) && length(x) > 0L && !anyNA(x)
  named <- length(at) == 0L ||
    is.list(at) && all(vapply(at, sound, NA)) && rlang::is_dictionaryish(at)
  if (!named || !all(names(at) %in% by, by %in% c(names(at), clock_keys))) {
    abort(c(
      "The chain varies by {.val {by}}, so {.arg at} must say which values
       apply.",
      i = "Use {.code at = list({by[1L]} = ...)}, with one value for each key,
           or one for each move."
    ), "key")
  }
  own <- list(time = first_period(model), step = about$order)
  at <- c(as.list(at), own)[by]
  if (!is.null(after)) {
    if (!rlang::is_string(after)) after <- list(after)
    model$after <- check_choice(after, c("hold", "cycle"), "after")
  }
  list(
    model = with_states(model, first_keys(at)), at = at,
    after = after
  )
}

# Where paths begin by default: where the data of `model` did, or at the first
# time that it lists, or else at 1.
first_period <- function(model) {
  times <- suppressWarnings(as.numeric(model[["keys"]][["time"]]))
  listed <- length(times) > 0L && all(is.finite(times))
  model[["origin"]] %||% if (listed) min(times) else 1
}

# How much each key of `outlook` rises in one step, or in continuous time in one
# unit. A key that has a value for each step does not, except within a step.
key_speeds <- function(outlook, several_steps = TRUE) {
  about <- traits(outlook$model)
  at <- outlook$at
  single <- names(at)[lengths(at) == 1L]
  unsaid <- Filter(\(key) is.numeric(at[[key]]), setdiff(single, clock_keys))
  if (is.null(about$running) && length(unsaid) > 0L && several_steps) {
    ask_running(unsaid)
  }
  speeds <- c(c(time = 1, about$running) * about$step, step = 1)
  numbers <- Filter(function(key) {
    is.numeric(at[[key]]) || about$continuous && is_dated(at[[key]])
  }, names(at))
  speeds[intersect(names(speeds), if (about$continuous) numbers else single)]
}

# Do the keys of `outlook` ever change, if they rise at `speeds`?
has_changing_keys <- function(outlook, speeds) {
  at <- outlook$at
  any(lengths(at) > 1L, speeds != 0, names(at) %in% clock_keys)
}

# The keys of `outlook` at each of `times` (numeric) from its start, as a data
# frame. They rise at `speeds`, and `n_steps` (number) steps are asked for.
keys_at <- function(outlook, speeds, times, n_steps) {
  step <- floor(times + 1e-9)
  list2DF(Map(function(values, key) {
    size <- length(values)
    runs <- key %in% c(names(speeds), clock_keys)
    if (size == 1L && runs && !is_dated(values)) {
      values <- suppressWarnings(as.numeric(as_label(values)))
    }
    fits <- if (size > 1L) {
      !is.null(outlook$after) || (size - n_steps) %in% 0:2
    } else {
      any(
        !runs, n_steps <= 1, is.numeric(values) & !anyNA(values),
        key %in% names(speeds) & traits(outlook$model)$continuous
      )
    }
    if (!fits) {
      abort(c(
        "{.arg at} must give {.val {key}} for each of
         {count_of(n_steps, 'move')}.",
        x = "It is {describe(outlook$at[[key]])}."
      ), "key")
    }
    if (anyNA(values)) {
      return(rep(outlook$at[[key]], length(times)))
    }
    cycles <- identical(outlook$after, "cycle")
    place <- if (cycles) step %% size else pmin(step, size - 1)
    elapsed <- if (key == "step") step else times
    if (size > 1L) elapsed <- elapsed - step
    speed <- c(speeds, stats::setNames(as.double(runs), key))[key]
    advance_keys(
      stats::setNames(list(values[place + 1]), key), speed, elapsed
    )[[1L]]
  }, outlook$at, names(outlook$at)), length(times))
}

# How the model of `outlook` reaches the rising `times` (numeric). Each of its
# regimes has a row of `keys`, one of the `lags`, and one of the `matrices`.
# `turns` has a regime for each move, or is empty if there is only one. `kept`
# counts the moves to each time, and `work` the multiplications of one pass.
# With `single` (logical), no move spans several steps.
new_timetable <- function(outlook, times, single = FALSE) {
  model <- outlook$model
  about <- traits(model)
  moves <- whole_moves(times, about)
  n_steps <- ceiling(max(moves))
  speeds <- key_speeds(outlook, about$continuous || n_steps > 1)
  pieces <- if (has_changing_keys(outlook, speeds)) {
    changing_pieces(outlook, speeds, moves)
  } else {
    keys <- if (!is.null(outlook$at)) list2DF(outlook$at)
    list(keys = keys, lag = 1, kept = moves)
  }
  found <- transitions(model, pieces$keys)
  first <- found$matrices[[found$member[1L]]]
  steady <- length(pieces$lag) == 1L && !isTRUE(pieces$changing)
  if (steady && n_steps > 0 &&
    (about$continuous || !single && suits_powers(first, moves))) {
    ends <- unique(c(0, moves))
    pieces[c("lag", "kept")] <- list(diff(ends), match(moves, ends) - 1)
  }
  member <- rep_len(found$member, length(pieces$lag))
  regime <- member + max(member) * as.double(match(pieces$lag, pieces$lag))
  new <- which(!duplicated(regime))
  entries <- if (about$continuous) length(first) else count_entries(first)
  list(
    model = model, continuous = about$continuous,
    keys = if (steady) pieces$keys else take_rows(pieces$keys, new),
    members = member[new], matrices = found$matrices[member[new]],
    lags = pieces$lag[new],
    turns = if (length(new) > 1L) match(regime, regime[new]) else integer(),
    kept = pieces$kept, times = times, entries = entries,
    work = entries * max(pieces$kept, 1), text = pieces$text %||%
      if (!is.null(pieces$keys)) {
        paste0("Every move has ", key_text(pieces$keys), ".")
      }
  )
}

# The moves that a model with the traits `about` makes in `times` (numeric).
whole_moves <- function(times, about) {
  moves <- times / about$lag
  if (!about$continuous && any(moves != floor(moves))) {
    abort(if (about$lag > 1) {
      "The fit moves {about$lag} steps at once, so it answers only for
       multiples of {about$lag} steps."
    } else {
      c(
        "{.arg times} must be whole steps, since the chain is in discrete
         time.",
        i = "For the times between them, use {.fn continuous_chain}."
      )
    }, "time")
  }
  moves
}

# The `keys` and `lag` of each move to the last of `times`, under an `outlook`
# whose keys change at `speeds`. `kept` and `text` are as in new_timetable().
changing_pieces <- function(outlook, speeds, times) {
  continuous <- traits(outlook$model)$continuous
  horizon <- max(times)
  stepwise <- !continuous || any(lengths(outlook$at) > 1L) ||
    "step" %in% names(outlook$at)
  if (stepwise) check_memory(400 * horizon, "A chain for each of so many moves")
  ends <- sort(unique(c(0, times, if (stepwise) seq_len(horizon))))
  if (horizon == 0) ends <- 0:1
  keys <- keys_at(outlook, speeds, ends[-length(ends)], ceiling(horizon))
  pieces <- if (continuous) {
    within <- speeds[names(speeds) != "step"]
    cut_intervals(outlook$model, keys, diff(ends), within)
  } else {
    uncut_intervals(outlook$model, keys, diff(ends))
  }
  moves <- c(0, cumsum(tabulate(pieces$interval)))
  shown <- key_text(take_rows(keys, c(1L, nrow(keys))))
  c(pieces, list(
    changing = TRUE, kept = moves[match(times, ends)],
    text = if (continuous) {
      paste0("It starts at ", shown[1L], ".")
    } else {
      paste0(
        "The first move has ", shown[1L], ", and the last has ", shown[2L], "."
      )
    }
  ))
}

# Are dense powers of `matrix` (of chances) a quicker way to `times` (numeric)
# than single steps?
suits_powers <- function(matrix, times) {
  size <- nrow(matrix)
  gaps <- unique(diff(c(0, times)))
  size <= most_spectrum_states && max(gaps) > 1 &&
    sum(log2(gaps + 1)) * (size^3 + 1e5) < count_entries(matrix) * max(times)
}

# Refuses `task` (string) if its `timetable` would take too much work or memory.
check_timetable <- function(timetable, task) {
  check_work(timetable$work, task)
  size <- nrow(timetable$matrices[[1L]])
  entries <- if (any(timetable$lags != 1)) size^2 else timetable$entries
  bytes <- 24 * length(timetable$lags) * entries + 60 * size
  if (bytes > small_copy) check_memory(bytes, task)
}

# `timetable` for another `model` with the same keys, such as one that was drawn
# around its own.
with_model <- function(timetable, model) {
  if (identical(model, timetable$model)) {
    return(timetable)
  }
  found <- transitions(model, timetable$keys)
  timetable$matrices <- found$matrices[
    rep_len(found$member, length(timetable$lags))
  ]
  timetable$model <- model
  timetable
}

# The square matrix of chances of each regime of `timetable`. Within a lag,
# paths stop at the histories `stops` (positions).
timetable_steps <- function(timetable, stops = integer()) {
  Map(function(matrix, lag) {
    if (timetable$continuous) {
      matrix[stops, ] <- 0
      transition_matrices(matrix, lag)
    } else if (lag == 1) {
      square_matrix(matrix)
    } else {
      matrix_power(stopped_matrix(square_matrix(matrix), stops), lag)
    }
  }, timetable$matrices, timetable$lags)
}

# The chances in `matrix`, which has a row for each history, as the square
# matrix that moves from one history to the next.
square_matrix <- function(matrix) {
  n <- nrow(matrix)
  if (n == ncol(matrix)) {
    return(matrix)
  }
  check_memory(80 * length(entry_values(matrix)), "The moves between histories")
  cells <- matrix_cells(matrix)
  cells_matrix(
    cells$from, next_histories(cells$from, cells$to, ncol(matrix), n),
    cells$value, character(n), n > most_dense_states
  )
}

# `model`, or if it varies, its one chain for the keys `at` (the user's).
chosen_member <- function(model, at) {
  outlook <- new_outlook(model, at)
  by <- names(outlook$at)
  if (traits(model)$latent) abort_not_plain(model, "x")
  if (is.null(by)) {
    return(model)
  }
  if (!setequal(names(at), by) || any(lengths(at) > 1L)) {
    abort(c(
      "The chain varies by {.val {by}}, and one matrix is needed here.",
      i = "Choose it with {.code at = list({by[1L]} = ...)}."
    ), "model")
  }
  found <- transitions(outlook$model, list2DF(outlook$at))
  members <- model_members(outlook$model)
  matrix <- found$matrices[[found$member]]
  own <- members[[min(found$member, length(members))]]
  if (identical(member_matrix(own), matrix)) {
    return(own)
  }
  matrix_model(matrix, outlook$model)
}

# The known model whose one `matrix` is of the kind that `model` has.
matrix_model <- function(matrix, model) {
  about <- traits(model)
  inherit_from(old = model, if (about$continuous) {
    new_continuous_chain(matrix)
  } else if (about$order > 1L) {
    new_higher_order_chain(matrix, model$states, about$order)
  } else {
    new_chain(matrix)
  })
}

# Refuses `task` (string) if it takes more `work` (number) than the limit.
check_work <- function(work, task) {
  if (work > work_limit()) {
    abort(c(
      "{task} needs about {format_number(work, 2L)} multiplications.",
      x = "The limit is {format_number(work_limit(), 2L)}.",
      i = "To allow more, set {.code options(ergodic.max_work)}."
    ), "limit")
  }
}

# `x` (stochastic matrix) in dense form, with the rows `stops` made absorbing.
stopped_matrix <- function(x, stops) {
  x <- convert_matrix(x, sparse = FALSE)
  x[stops, ] <- 0
  x[cbind(stops, stops)] <- 1
  x
}

# The rows of the transitions() of `model` that end in `states` (positions).
histories_ending <- function(model, states) {
  about <- traits(model)
  if (about$emits) {
    abort(c(
      "Between visits, a hidden chain in continuous time has no recorded
       state.",
      i = "Use {.fn predict}, or ask about its hidden states, which are its
           field {.field chain}."
    ), "model")
  }
  size <- length(model$states)
  c(outer(
    states, size * (seq_len(size^(about$order - 1L) * about$layers) - 1L), `+`
  ))
}

# The keys at the start of `at` (list or NULL, from new_outlook()), as one row.
first_keys <- function(at) {
  if (!is.null(at)) list2DF(lapply(at, `[`, 1L))
}
