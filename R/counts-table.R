# Counts that come without their paths: as a table, or with one move to a row.

# Does `x` (any value) hold counts rather than paths?
is_count_table <- function(x) {
  if (isS4(x)) {
    return(methods::is(x, "Matrix"))
  }
  if (is.data.frame(x) && !inherits(x, "stslist")) {
    return(is_move_frame(x) || is_square_frame(x))
  }
  inherits(x, "ergodic_counts") || (is.matrix(x) && !is.character(x))
}

# Is `frame` (data frame) a square table, apart from any column of labels?
is_square_frame <- function(frame) {
  spare <- ncol(frame) - nrow(frame)
  ncol(frame) > 1L && spare == leads_with_labels(frame) &&
    !"state" %in% tolower(names(frame)) &&
    (spare == 1L || !has_unit_column(setdiff(names(frame), rownames(frame))))
}

# The counts in `x` (the argument `arg`): a table, or rows of moves. `asked` is
# from path_request(), and the other arguments are as in transition_counts().
stated_counts <- function(x, arg, asked, design = NULL, totals = NULL,
                          by = NULL) {
  moves <- asked[c("from", "to", "n")]
  by_rows <- length(given_names(moves)) > 0L || is_move_frame(x)
  taken <- c(names(moves), "states", "absorbing", if (by_rows) "na")
  if (isFALSE(asked$timed)) taken <- c(taken, "timed")
  if (identical(asked$step, "visit")) taken <- c(taken, "step")
  check_unused(asked[setdiff(names(asked), taken)], "paths")
  counts <- if (by_rows) {
    frame_moves(x, arg, c(moves, steps = if ("step" %in% taken) TRUE),
      design = design, states = asked$states, na = asked$na, totals = totals,
      by = by
    )
  } else {
    check_unused(list(by = by), "paths, or has one move to a row")
    table_counts(x, arg, design, asked$states, totals)
  }
  with_recording(counts, stated_recording(asked), arg)
}

# `counts` (the argument `arg`) with the fields of `recording` (list or NULL).
# Counts cannot be cut at an absorbing state, so they must never leave one.
with_recording <- function(counts, recording, arg) {
  absorbing <- recording$absorbing
  check_exits_seen(absorbing, counts$recording)
  if (!is.null(absorbing)) counts$recording$hidden <- NULL
  if (length(absorbing) > 0L) {
    exits <- match_states(absorbing, counts$states, "absorbing", "the data")
    left <- absorbing[exits %in% left_states(counts$cells)]
    if (length(left) > 0L) {
      abort(c(
        "{.arg {arg}} has moves out of {list_labels(left)}, which is in
         {.arg absorbing}.",
        i = "Only paths can be cut at their first entry to it. Give those, or
             take the moves out."
      ), "states")
    }
  }
  counts$recording <- new_recording(c(recording, counts$recording))
  counts
}

# `x` (the argument `arg`), with `design`, `states` and `totals` as in
# transition_counts().
table_counts <- function(x, arg, design = NULL, states = NULL, totals = NULL) {
  if (is_move_frame(x)) {
    return(frame_moves(x, arg,
      design = design, states = states, totals = totals
    ))
  }
  old <- if (inherits(x, "ergodic_counts")) check_counts(x, arg)
  if (!is.null(old) && is.null(design)) {
    if (is.null(states)) {
      return(old)
    }
    return(restate_counts(old, check_labels(states, "states"), arg, "`states`"))
  }
  check_not_lagged(old, arg)
  design <- check_choice(design %||% "unknown", c("unknown", "cohort", "path"),
    arg = "design"
  )
  source <- memory_source(arg)
  table <- entry_table(x, arg)
  if (is.null(old)) table <- without_margins(source, table, totals, TRUE)
  table <- square_counts(table, arg, states)
  cells <- matrix_cells(table)
  if (nrow(cells) == 0L) abort_no_data(arg)
  cells$n <- round(cells$value)
  part <- which(abs(cells$value - cells$n) > 1e-8)[1L]
  shares <- all(row_sums(table) == 0 | abs(row_sums(table) - 1) < 0.02)
  if (!is.na(part)) {
    abort(c(
      "{.arg {arg}} must hold counts, which are whole numbers.",
      x = "Row {line_name(table, 1L, cells$from[part])}, column
           {line_name(table, 2L, cells$to[part])} is {cells$value[part]}.",
      i = if (shares) "These look like proportions.",
      i = "The row totals are needed: multiply each row of proportions by the
           number of moves behind it."
    ), "counts")
  }
  counts <- new_counts(
    rownames(table), cells, new_design("unknown"), c(old$notes, source$notes)
  )
  counts$design <- stated_design(counts, design, arg)
  counts$design$irregular <- old$design$irregular
  counts$clock <- old$clock
  counts$recording <- old$recording
  counts$incomplete <- old$incomplete
  if (!is.null(old$strata)) {
    counts$strata <- restate_counts(old, counts$states, arg)$strata
  }
  counts
}

# The counts in `frame` (data frame, the argument `arg`). `asked` (list) has the
# user's `from`, `to` and `n`, and `by` (character or NULL) names the columns of
# keys. The dots go to count_moves().
frame_moves <- function(frame, arg, asked = list(), ..., by = NULL) {
  if (!is.data.frame(frame)) check_unused(asked, "a data frame")
  frame <- as.data.frame(frame)
  source <- memory_source(arg)
  keys <- key_positions(frame, by)
  at <- find_move_columns(source, hide_keys(frame, keys), asked)
  n <- if (!is.null(at[["n"]])) number_column(frame[[at$n]], "The `n` column")
  counts <- count_moves(frame[[at$from]], frame[[at$to]], n, arg, ...,
    keys = if (!is.null(by)) covariate_columns(frame, stats::setNames(keys, by))
  )
  counts$notes <- c(source$notes, counts$notes)
  counts
}

# The counts of `n` (numeric, or NULL for ones) moves `from` and `to` (vectors
# of states) in the argument `arg`. Repeated moves add up, and those with a
# missing state are skipped, with a note. `design`, `states`, `na` and `totals`
# are as in transition_counts(). States without levels are `sorted` (logical),
# or else come in the order of their first appearance. `keys` (list of columns,
# or NULL) split the moves into strata.
count_moves <- function(from, to, n = NULL, arg = "x", design = NULL,
                        states = NULL, na = NULL, totals = NULL,
                        sorted = is.null(n), keys = NULL) {
  source <- memory_source(arg)
  if (length(from) == 0L) abort_no_data(arg)
  check_path_types(list(from, to), arg)
  ends <- state_columns(list(from, to), na, states)
  coded <- encode_states(ends, arg, na = na)
  labels <- coded$states[coded$codes]
  order <- if (sorted || is.object(ends[[1L]])) coded$states else unique(labels)
  labels <- factor(labels, order)
  rows <- seq_along(from)
  moves <- complete_moves(source, labels[rows], labels[-rows], n)
  table <- edge_table(moves$from, moves$to, moves$n, arg, add = TRUE)
  counts <- table_counts(table, arg, design, states,
    totals = if (is.null(n)) FALSE else totals
  )
  if (length(keys) > 0L) {
    counts <- split_counted_rows(counts, list(
      from = labels[rows], to = labels[-rows], n = n %||% rep(1, length(rows))
    ), keys, arg)
  }
  counts$notes <- c(source$notes, counts$notes)
  counts
}

# The design of `counts` that the user's `kind` (string) implies.
stated_design <- function(counts, kind, arg) {
  out <- state_totals(counts)
  switch(kind,
    unknown = new_design(kind),
    cohort = new_design(
      kind, list(start = seq_along(out), length = 2, n = out)
    ),
    path = {
      excess <- out - state_totals(counts, "to")
      if (sum(abs(excess)) > 2 || !is_connected(counts)) {
        abort(c(
          "{.arg {arg}} cannot be the counts of one path.",
          x = "One path links its states, and leaves each as often as it enters,
               but for its two ends.",
          i = "Use {.code design = \"cohort\"} or {.code \"unknown\"}."
        ), "design")
      }
      new_design(kind, list(
        start = match(1, excess), end = match(-1, excess),
        length = sum(out) + 1, n = 1
      ))
    }
  )
}

# Do the moves of `counts`, taken both ways, link all the states that they show?
is_connected <- function(counts) {
  ends <- c(counts$cells$from, counts$cells$to)
  graph <- summed_matrix(
    ends, c(counts$cells$to, counts$cells$from), 1, counts$states
  )
  length(unique(core(cpp_classes(graph))$of_state[ends])) == 1L
}
