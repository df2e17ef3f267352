# The states at which recording stops, though the reference would go on.

# The states (positions) that end the recording of `counts`, which have a design
# of paths: the user's `stop` (positions or NULL). The `absorbing` states
# (positions) of the reference are left out, as they need no rule. Without
# `stop`, it asks if paths end in some state more often than chance allows.
stop_states <- function(counts, absorbing, stop) {
  paths <- counts$design$paths
  early <- paths[ends_early(paths) & !is.na(paths$end), ]
  stated <- c(stop, which(counts$states %in% counts$recording$absorbing))
  early <- early[!early$end %in% c(absorbing, stated), ]
  if (is.null(stop) && nrow(early) > 0L && checks_recording()) {
    arrivals <- replace(state_totals(counts, "to"), c(absorbing, stated), 0)
    found <- dead_ends(counts, early, arrivals) %||%
      common_ends(early, arrivals)
    if (length(found) > 0L) {
      found <- counts$states[sort(found)]
      abort(c(
        "Paths end in {list_labels(found)} far more often than by chance, though
         the model goes on from there.",
        i = "If recording stopped there, give {.code stop = {deparse1(found)}}.
             If not, give {.code stop = character()}."
      ), "recording")
    }
  }
  as.integer(setdiff(stated, absorbing))
}

# The states where `early` (rows of a design) end, and that `counts` hardly
# ever leave, if too many of their `arrivals` (numeric) end a path for chance.
dead_ends <- function(counts, early, arrivals) {
  paths <- counts$design$paths
  rate <- sum(paths$n[paths$length > 1]) / sum(arrivals)
  # A few stays may be an exit logged twice. Many are what the chain did.
  dead <- intersect(early$end, which(
    never_left(counts) & state_totals(counts) <= arrivals / 4
  ))
  # Rarely visited states end paths by chance, so try each least number of
  # visits, and allow for all the states that have as many.
  visits <- unique(arrivals[dead])
  chances <- vapply(visits, function(least) {
    stats::pbinom(sum(arrivals[dead] >= least) - 1, sum(arrivals >= least),
      min(rate, 1)^least,
      lower.tail = FALSE
    )
  }, 0)
  surprising <- visits[chances < contradiction_risk]
  if (length(surprising) > 0L) dead[arrivals[dead] >= min(surprising)]
}

# The states where `early` (rows of a design) end, if these take so few of the
# `arrivals` (numeric) that chance cannot explain it, as when each path ends on
# its return to the start.
common_ends <- function(early, arrivals) {
  ends <- unique(early$end)
  share <- sum(arrivals[ends]) / sum(arrivals)
  log_chance <- lchoose(sum(arrivals > 0), length(ends)) +
    sum(early$n) * log(share)
  if (share < 0.5 && log_chance < log(contradiction_risk)) ends
}

# For each state of `counts`, is there no move from it to another?
never_left <- function(counts) {
  cells <- counts$cells
  !seq_along(counts$states) %in% cells$from[cells$from != cells$to]
}

# For each state of `counts`, the share of the moves into it that end a path. It
# is 0 outside `stops` (positions).
stop_chances <- function(counts, stops) {
  paths <- counts$design$paths
  paths <- paths[paths$end %in% stops & paths$length > 1, ]
  size <- length(counts$states)
  begun <- counts$design$paths
  begun <- begun[!is.na(begun$start) & begun$length > 1, ]
  passed <- (state_totals(counts) - sum_by(begun$n, begun$start, size)) *
    !never_left(counts)
  ended <- sum_by(paths$n, paths$end, size)
  chances <- ifelse(passed > 0, ended / (ended + passed), 1)
  replace(numeric(size), stops, chances[stops])
}

# `counts` without the stays in those `stops` (positions) that the data never
# leave, since they come after recording stopped. A note says so.
without_padding <- function(counts, stops) {
  final <- intersect(stops, which(never_left(counts)))
  padding <- counts$cells$from %in% final
  if (any(padding)) {
    counts$notes <- c(counts$notes, caution = paste0(
      "Not tested, as they repeat the state where recording stopped: ",
      count_of(sum(counts$cells$n[padding]), "move"), " within ",
      list_labels(counts$states[counts$cells$from[padding]]), "."
    ))
    counts$cells <- counts$cells[!padding, ]
    paths <- counts$design$paths
    counts$design$paths <- paths[!paths$start %in% final, ]
  }
  counts
}
