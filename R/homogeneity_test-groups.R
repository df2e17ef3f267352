# The things that the homogeneity test compares, from the user's arguments.
#
# Each function gives a list with the `states`, the labels of the `groups`, what
# is `compared` (a noun) and `notes`. The distinct moves are `from` and
# `to`, and `counts` has each one's count in each group. Counts add their
# `samples`. Paths add the `paths` from core_paths(), the `first` period of
# each, the group of each move in `labels`, the numbers of paths and of unbroken
# runs that have a move, and any `doubts` from screen_paths().

# `columns` (list) has the user's arguments of trajectories(). `rebuild`
# (logical) asks for samples as paths, where they can be had. The result also
# has the `pooled` counts of all the data, as they were given.
compared_groups <- function(x, y, group, periods, columns, rebuild) {
  given <- c("y", "group", "periods")[
    !vapply(list(y, group, periods), is.null, NA)
  ]
  if (length(given) > 1L) {
    abort("Give only one of {.arg {given}}.", "groups")
  }
  if (is.null(group) && is.null(periods)) {
    return(compared_samples(x, y, columns, rebuild))
  }
  named <- rlang::is_string(group) && is.list(x) && inherits(
    x, c("data.frame", "ergodic_trajectories", "ergodic_counts", "tbl_sql")
  )
  if (named && any(is_lazy(x), is_count_table(x))) {
    return(
      compared_samples(split_moves(x, group, columns), NULL, list(), rebuild)
    )
  }
  paths <- rlang::exec(step_paths, x, "x", !!!columns)
  check_path_memory(length(paths$codes))
  data <- if (is.null(group)) {
    timed_paths(paths, periods)
  } else {
    if (named && is.data.frame(x)) {
      group <- column_groups(x, group, columns$id)
    } else if (named) {
      group <- covariate_groups(paths, group)
    }
    grouped_paths(paths, path_groups(group, paths), "group")
  }
  paths$weights <- NULL
  c(data, list(pooled = as_counts(paths, "x")))
}

compared_samples <- function(x, y, columns, rebuild) {
  samples <- if (is.null(y)) listed_samples(x) else list(x = x, y = y)
  args <- if (is.null(y)) sprintf("x[[%d]]", seq_along(x)) else c("x", "y")
  samples <- Map(function(sample, arg) {
    as_sample(sample, arg, columns)
  }, samples, args)
  weighted <- any(vapply(samples, has_weights, NA))
  if (weighted && !all(vapply(samples, is_paths, NA))) {
    abort("A sample with weights can only be compared with paths.", "weights")
  }
  counts <- Map(function(sample, arg) {
    if (is_paths(sample)) sample$weights <- NULL
    as_counts(sample, arg)
  }, samples, args)
  pooled <- pool_counts(unname(counts))
  data <- if (weighted || rebuild && can_rebuild(samples)) {
    joined_samples(samples)
  } else {
    grouped_counts(counts, pooled, "sample")
  }
  c(data, list(pooled = pooled))
}

# The counts of `x` (a lazy table, a frame of moves, or counts with strata) for
# each value of `group` (string), as a named list. `columns` (list) is as in
# compared_groups().
split_moves <- function(x, group, columns) {
  if (is_lazy(x)) {
    return(count_lazy(x, do.call(path_request, columns), group))
  }
  if (is.data.frame(x)) {
    x <- rlang::exec(
      transition_counts, x, !!!Filter(Negate(is.null), columns), by = group
    )
  }
  check_has_strata(x, group, "x")
  rows <- split(seq_len(nrow(x$strata)), as_groups(x$strata[[group]], "group"))
  lapply(rows, function(at) {
    new_counts(x$states, take_rows(x$strata, at), new_design("unknown"))
  })
}

# The group of each of `paths`, from their covariate `name` (string).
covariate_groups <- function(paths, name) {
  groups <- path_tags(paths, path_keys(paths, name))[[name]]
  if (anyNA(groups)) {
    abort(c(
      "Each unit must stay in one {.arg group}.",
      x = "Path {which(is.na(groups))[1L]} has several values of {.val {name}},
           or none."
    ), "groups")
  }
  groups
}

# `x` (any value) as a named list of samples.
listed_samples <- function(x) {
  if (!is.list(x) || is.object(x) || length(x) < 2L ||
    any(vapply(x, is_path, NA))) {
    abort(c(
      "There is only one group, so there is nothing to compare.",
      i = "Give a second sample {.arg y}, a {.arg group} for each path, or
           {.arg periods}.",
      i = if (is.list(x) && !is.object(x) && length(x) > 1L) {
        "To compare the paths with each other, use
         {.code group = seq_along(x)}."
      }
    ), "groups")
  }
  labels <- rlang::names2(x)
  labels[!nzchar(labels)] <- which(!nzchar(labels))
  stats::setNames(x, make.unique(labels))
}

# `x` (data or a fit, the argument `arg`) as trajectories or counts. `columns`
# is as in compared_groups().
as_sample <- function(x, arg, columns) {
  if (is_fit(x)) {
    fit <- check_model(x, arg)
    whole <- is_counted_fit(fit) && !fit$spec$continuous
    x <- if (whole) fit$counts else fit[["data"]] %||% fit$counts
  }
  if (is_model(x)) {
    abort(c(
      "{.arg {arg}} must be data, and is a chain.",
      i = "To compare data with a known chain, use {.fn identity_test}."
    ))
  }
  columns <- Filter(Negate(is.null), columns)
  counted <- holds_counts(x, names(columns))
  rlang::exec(if (counted) as_counts else step_paths, x, arg, !!!columns)
}

# Is each of `samples` (list) either paths, or the counts of one unbroken path
# that is short enough to draw?
can_rebuild <- function(samples) {
  counts <- Filter(Negate(is_paths), samples)
  single <- vapply(counts, function(x) {
    sum(x$design$paths$n) == 1 && !nzchar(x$design$paths$gaps)
  }, NA)
  all(single) && sum(vapply(counts, function(x) sum(x$cells$n), 0)) <= 5e6
}

# A uniform draw among the paths that have `counts`. The counts are sufficient,
# so it has the distribution of the path that was lost.
rebuild_path <- function(counts) {
  cells <- counts$cells
  start <- counts$design$paths$start
  if (is.na(start)) {
    start <- cells$from[sample.int(nrow(cells), 1L, prob = cells$n)]
  }
  execution <- new_execution()
  moves <- core(cpp_draw_path(
    cells, length(counts$states), start, draw_key(), execution
  ))
  codes <- as.integer(c(start, cells$to[moves]))
  new_trajectories(counts$states, codes, length(codes), notes = counts$notes)
}

# `samples` (named list) are trajectories, or counts for rebuild_path().
joined_samples <- function(samples) {
  guessed <- any(vapply(samples, function(x) anyNA(x$design$paths$start), NA))
  check_path_memory(sum(vapply(samples, function(x) {
    if (is_paths(x)) length(x$codes) else sum(x$cells$n)
  }, 0)))
  samples <- lapply(samples, function(x) {
    if (is_paths(x)) x else rebuild_path(x)
  })
  field <- function(name) unlist(lapply(samples, `[[`, name), use.names = FALSE)
  states <- unique(field("states"))
  codes <- lapply(samples, function(x) match(x$states, states)[x$codes])
  paths <- new_trajectories(
    states, unlist(codes, use.names = FALSE), field("lengths"),
    first = field("first"), notes = unique(field("notes"))
  )
  sizes <- lengths(lapply(samples, `[[`, "lengths"))
  paths$recording <- new_recording(list(
    repeated = unlist(lapply(samples, \(x) x$recording$repeated))[1L]
  ))
  if (any(vapply(samples, has_weights, NA))) {
    # Each sample's weights have a scale of their own.
    paths$weights <- unlist(use.names = FALSE, lapply(samples, function(x) {
      weights <- x$weights %||% rep(1, length(x$lengths))
      weights / mean(weights)
    }))
  }
  group <- factor(rep.int(names(samples), sizes), names(samples))
  c(grouped_paths(paths, group, "sample"), list(guessed_start = guessed))
}

# `labels` (the user's argument `arg`) as a factor with none missing.
as_groups <- function(labels, arg) {
  if (inherits(labels, "POSIXlt")) labels <- as.POSIXct(labels)
  if (!is_path(labels)) {
    abort(c(
      "{.arg {arg}} must be a vector of labels.",
      x = "It is {describe(labels)}."
    ), "groups")
  }
  distinct <- unique(labels)
  text <- as_label(distinct)
  at <- match(labels, distinct)
  if (anyNA(text)) {
    abort(c(
      "{.arg {arg}} must have no missing label.",
      x = "Label {format_count(which(is.na(text[at]))[1L])} is missing or
           empty."
    ), "groups")
  }
  known <- union(intersect(as_label(levels(labels)), text), sort_labels(text))
  factor(text, known)[at]
}

# The group of each unit of the long `frame`, from its `column` (string). `id`
# is the user's argument.
column_groups <- function(frame, column, id) {
  labels <- as_groups(frame[[find_column(frame, column, "group")]], "group")
  if (is.null(id) && is.null(frame[["id"]])) {
    abort(c(
      "To compare groups of units, say which column names the units.",
      i = "Give {.arg id}. The columns are {list_labels(names(frame), 12L)}."
    ), "groups")
  }
  ids <- as_label(frame[[find_column(frame, id %||% "id", "id")]])
  moved <- which(labels != labels[match(ids, ids)])
  if (length(moved) > 0L) {
    abort(c(
      "Each unit must stay in one {.arg group}.",
      x = "Unit {quoted(ids[moved[1L]])} is in several."
    ), "groups")
  }
  stats::setNames(labels, ids)[!duplicated(ids)]
}

# The user's `group`, as a factor with one label for each of `paths`.
path_groups <- function(group, paths) {
  labels <- as_groups(group, "group")
  ids <- as_label(paths$ids)
  named <- !is.null(names(group)) && length(ids) > 0L
  if (named && !identical(names(group), ids)) {
    at <- match(ids, names(group))
    if (anyNA(at) || anyDuplicated(names(group))) {
      abort(c(
        "The names of {.arg group} must name each path once.",
        x = if (anyNA(at)) "It lacks {list_labels(ids[is.na(at)])}.",
        i = "To match by position, use {.code unname(group)}."
      ), "groups")
    }
    return(labels[at])
  }
  if (length(labels) != length(paths$lengths)) {
    abort(c(
      "{.arg group} must have one label for each path.",
      x = "It has {count_of(length(labels), 'label')}, for
           {count_of(length(paths$lengths), 'path')}.",
      i = "To label times instead, use {.arg periods}."
    ), "groups")
  }
  labels
}

# `paths` (trajectories), each in its `group` (factor).
grouped_paths <- function(paths, group, compared) {
  screened <- screen_paths(paths, group = group)
  moves <- path_moves(screened$paths)
  labels <- rep.int(as.integer(group)[moves$paths], moves$sizes)
  c(
    labelled_moves(screened$paths, moves, labels, levels(group), compared),
    list(doubts = screened$doubts)
  )
}

# `paths` (trajectories), divided by the user's `periods`.
timed_paths <- function(paths, periods) {
  screened <- screen_paths(paths)
  paths <- screened$paths
  moves <- path_moves(paths)
  origin <- min(paths$first)
  n_times <- max(paths$first + paths$lengths) - origin
  before <- paths$first[moves$paths] + moves$offsets - origin
  split <- if (length(periods) == 1L) {
    equal_periods(periods, n_times, length(paths$lengths) == 1L, moves$sizes)
  } else {
    labelled_periods(periods, n_times)
  }
  labels <- split$of_steps(before, moves$sizes)
  crossing <- if (anyNA(labels)) sum(is.na(labels)) else 0
  if (crossing == length(labels)) {
    abort(c(
      "Every move runs from one period into another, so none is left.",
      i = "Give {.arg periods} one label fewer: a label for each step."
    ), "groups")
  }
  if (crossing > 0) {
    paths$notes <- c(paths$notes, caution = paste(
      "Left out:", count_of(crossing, "move"), "between two periods."
    ))
  }
  c(
    labelled_moves(paths, moves, labels, split$names, "period"),
    list(doubts = screened$doubts)
  )
}

# A division of `n_times` (number) into a number of `periods`: their `names`,
# and a function that gives the period `of_steps` in runs of `sizes` moves that
# have some steps `before` them. If `by_time` (logical), the times are divided,
# and a step from one period into another has NA.
equal_periods <- function(periods, n_times, by_time, sizes) {
  if (is_number(periods) && periods == 1) abort_one_group("period")
  span <- if (by_time) n_times else n_times - 1
  most <- if (by_time) span %/% 2 else span
  periods <- check_whole(periods, 2, max(min(most, sum(sizes)), 2))
  names <- as_label(seq_len(periods))
  if (by_time) {
    ends <- floor(seq_len(periods) * as.double(span) / periods)
    labels <- rep.int(seq_len(periods), diff(c(0, ends)))
    labels[ends] <- NA
    return(listed_periods(names, labels))
  }
  list(names = names, of_steps = function(before, sizes) {
    step <- rep.int(before, sizes) + sequence(sizes)
    as.integer(ceiling(step * periods / span))
  })
}

# The same for the user's vector of `periods`.
labelled_periods <- function(periods, n_times) {
  periods <- as_groups(periods, "periods")
  if (!length(periods) %in% (n_times - 0:1)) {
    abort(c(
      "{.arg periods} must be a number, or a label for each time or each step.",
      x = "It has {count_of(length(periods), 'label')}, and the data span
           {count_of(n_times, 'time')}."
    ), "groups")
  }
  labels <- as.integer(periods)
  if (length(labels) == n_times) labels[which(diff(labels) != 0L)] <- NA
  listed_periods(levels(periods), labels)
}

# The same from the `labels` (integer) of all steps.
listed_periods <- function(names, labels) {
  list(names = names, of_steps = function(before, sizes) {
    labels[sequence(sizes, before + 1)]
  })
}

# The moves of `paths` (trajectories): the distinct ones as `from` and `to`, and
# the `kinds` of all. Each unbroken run has one of `paths`, the `offsets` at
# which it begins there, and `sizes` in moves.
path_moves <- function(paths) {
  moves <- core(cpp_path_moves(core_paths(paths)))
  if (length(moves$sizes) == 0L) abort_no_data("x")
  moves
}

# `paths`, whose `moves` (from path_moves()) have `labels` (integer, NA to leave
# one out) into `groups` (character).
labelled_moves <- function(paths, moves, labels, groups, compared) {
  used <- tabulate(labels, length(groups)) > 0L
  if (sum(used) < 2L) abort_one_group(compared)
  if (!all(used)) labels <- cumsum(used)[labels]
  size <- check_group_cells(sum(used), length(moves$from), length(labels))
  data <- list(
    states = paths$states, groups = groups[used], compared = compared,
    from = moves$from, to = moves$to,
    counts = as.double(tabulate((moves$kinds - 1L) * sum(used) + labels, size)),
    paths = core_paths(paths), first = paths$first, labels = labels,
    n_paths = length(unique(moves$paths)), n_runs = length(moves$paths),
    notes = c(paths$notes, caution = if (!all(used)) {
      paste0("Left out, with no move: ", list_labels(groups[!used]), ".")
    })
  )
  if (is.null(paths$weights)) data else with_move_weights(data, paths, moves)
}

# `samples` (named list of counts), which add up to the counts `pooled`.
grouped_counts <- function(samples, pooled, compared) {
  samples <- lapply(samples, restate_counts, pooled$states, "x")
  n_states <- as.double(length(pooled$states))
  key <- function(cells) cells$from * n_states + cells$to
  check_group_cells(length(samples), nrow(pooled$cells))
  counts <- matrix(0, length(samples), nrow(pooled$cells))
  for (group in seq_along(samples)) {
    cells <- samples[[group]]$cells
    counts[group, match(key(cells), key(pooled$cells))] <- cells$n
  }
  list(
    states = pooled$states, groups = names(samples), compared = compared,
    from = pooled$cells$from, to = pooled$cells$to,
    counts = as.vector(counts), samples = samples, notes = pooled$notes
  )
}

# The tables of `data` for test_tables(): one for each state, of groups by
# successors.
table_shapes <- function(data) {
  size <- length(data$states)
  list(
    rows = rep.int(length(data$groups), size),
    columns = tabulate(data$from, size), counts = data$counts
  )
}

# The cells of `n_groups` by `n_moves`, unless they are too many beside `steps`
# of paths (all numbers).
check_group_cells <- function(n_groups, n_moves, steps = 0) {
  size <- as.double(n_groups) * n_moves
  check_table_size(size, steps, "Use fewer groups, or merge states.")
  size
}

abort_one_group <- function(compared) {
  abort(c(
    "Only one {compared} has any move, so there is nothing to compare.",
    i = "The test needs two {compared}s or more."
  ), "groups")
}
