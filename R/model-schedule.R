# Which chain of a varying model makes each of the moves to come.

# The keys that go on by themselves, one at each move.
running_keys <- c("time", "step")

# The user's `at` for `model`, as a list with an element for each of its keys.
# NULL if the model does not vary.
check_at <- function(at, model) {
  if (!is_varying(model)) {
    if (!is.null(at)) {
      abort("{.arg at} is for a chain that varies, and this one does not.")
    }
    return(NULL)
  }
  by <- model$by
  own <- list(time = first_period(model), step = model_order(model))
  sound <- function(x) is.atomic(x) && length(x) > 0L && !anyNA(x)
  named <- length(at) == 0L || is.list(at) && all(vapply(at, sound, NA)) &&
    rlang::is_dictionaryish(at)
  if (!named || !all(names(at) %in% by, by %in% c(names(at), running_keys))) {
    abort(c(
      "The chain varies by {.val {by}}, so {.arg at} must say which values
       apply.",
      i = "Use {.code at = list({by[1L]} = ...)}, with one value for each key,
           or one for each move."
    ), "key")
  }
  c(as.list(at), own)[by]
}

# Does `at` (from check_at()) give every move the same keys?
is_steady <- function(at) {
  all(lengths(at) == 1L) && !any(names(at) %in% running_keys)
}

# The keys of `n_moves` (number) moves under `at` (from check_at()), as a data
# frame. It has one row if they never change.
move_keys <- function(at, n_moves) {
  if (is_steady(at)) {
    return(list2DF(at))
  }
  n_moves <- max(n_moves, 1)
  check_memory(400 * n_moves, "A chain for each of so many moves")
  list2DF(Map(key_sequence, at, names(at), n_moves))
}

# The `values` (vector) of the key `name` (string), one for each of `n_moves`.
key_sequence <- function(values, name, n_moves) {
  if ((length(values) - n_moves) %in% 0:1) {
    return(values[seq_len(n_moves)])
  }
  if (length(values) == 1L && !name %in% running_keys) {
    return(rep(values, n_moves))
  }
  first <- suppressWarnings(as.numeric(as_label(values)))
  if (!is_number(first)) {
    abort(c(
      "{.arg at} must give {.val {name}} for each of
       {count_of(n_moves, 'move')}.",
      x = "It is {describe(values)}."
    ), "key")
  }
  first + seq_len(n_moves) - 1
}

# For `n_moves` (number) moves of `model` under `at` (from check_at()): the
# `model` with all the chains that they need, the `members` (positions among
# those) that make the moves, or one for all, and their keys as `text`.
schedule_moves <- function(model, at, n_moves) {
  if (is.null(at)) {
    return(list(model = model, members = 1L))
  }
  keys <- move_keys(at, n_moves)
  model <- tabulate_chains(model, keys)
  members <- find_chains(model, keys)
  ends <- unique(key_text(take_rows(keys, c(1L, nrow(keys)))))
  list(
    model = model,
    members = if (all(members == members[1L])) members[1L] else members,
    text = if (length(unique(members)) == 1L && length(ends) == 1L) {
      paste0("Every move has ", ends, ".")
    } else {
      paste0(
        "The first move has ", ends[1L], ", and the last has ",
        ends[length(ends)], "."
      )
    }
  )
}

# The chains of `model` as a list, which is itself if it does not vary.
model_members <- function(model) {
  if (is_varying(model)) model$chains else list(model)
}

# How many moves `at` (from check_at()) plans for `model`. From one time or
# step, they go on while the model lists a chain.
planned_moves <- function(model, at) {
  if (is_steady(at) || any(lengths(at) > 1L)) {
    return(max(lengths(at), 1L))
  }
  if (!is.null(model$fun)) {
    abort(c(
      "The chain changes for ever, so {.arg at} must say how far to follow it.",
      i = "For example, {.code at = list({intersect(model$by, running_keys)[1L]}
           = 1:100)}."
    ), "key")
  }
  listed <- !is.na(match_keys(move_keys(at, nrow(model$keys)), model))
  max(sum(cumprod(listed)), 1L)
}

# `model`, or if it varies, its one chain for the keys `at` (the user's).
chosen_member <- function(model, at) {
  keys <- check_at(at, model)
  if (is.null(keys)) {
    return(model)
  }
  if (!setequal(names(at), model$by) || any(lengths(keys) > 1L)) {
    abort(c(
      "The chain varies by {.val {model$by}}, and one matrix is needed here.",
      i = "Choose it with {.code at = list({model$by[1L]} = ...)}."
    ), "model")
  }
  schedule <- schedule_moves(model, keys, 1)
  schedule$model$chains[[schedule$members]]
}
