# Counts that come as a table, without their paths.

# Does `x` (any value) hold counts rather than paths?
is_count_table <- function(x) {
  if (isS4(x)) {
    return(methods::is(x, "Matrix"))
  }
  if (is.data.frame(x) && !inherits(x, "stslist")) {
    header <- tolower(names(x))
    return(all(c("from", "to") %in% header) ||
      (ncol(x) > 1L && ncol(x) - nrow(x) == leads_with_labels(x) &&
        !"state" %in% header))
  }
  inherits(x, "ergodic_counts") || (is.matrix(x) && !is.character(x))
}

# `x` (the argument `arg`), with `design` and `states` as in
# transition_counts().
table_counts <- function(x, arg, design = NULL, states = NULL) {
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
  table <- square_counts(entry_table(x, arg), arg, states)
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
  counts <- new_counts(rownames(table), cells, new_design("unknown"), old$notes)
  counts$design <- stated_design(counts, design, arg)
  counts$design$irregular <- old$design$irregular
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
