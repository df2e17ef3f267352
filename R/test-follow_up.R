# How long to simulate the paths that left the study, whose recorded length
# depends on their states.

# Beyond this log-rank z, records end at another rate after an exit than before.
most_log_rank <- 3
# "Until they exit" needs an end, in case the reference may never exit: this
# many times the longest path.
open_ended <- 100

# The `paths` (a design's data frame) with the lengths that were planned for
# them, and the `approximations` in that. `exited` (logical) marks those that
# entered a state that ends recording, and `stopped` (logical) says that one of
# these is known to end it at once. `horizon` is as in identity_test().
planned_follow_up <- function(paths, exited, stopped, horizon) {
  if (!any(exited)) {
    return(list(paths = paths))
  }
  if (is.null(horizon) && !is.null(paths[["planned"]])) {
    paths$length[exited] <- pmax(paths$length, paths$planned)[exited]
    return(list(paths = paths))
  }
  if (!is.null(horizon)) {
    return(follow_to_horizon(paths, exited, horizon))
  }
  times <- follow_up_times(paths, exited)
  short <- times$end < max(times$end) & times$end > times$begin
  padded <- any(paths$stays[exited] > 0, na.rm = TRUE)
  survivors <- any(!exited & paths$length > 1)
  complete <- if (padded && any(short)) {
    !stopped && ends_at_random(times, short, paths)
  } else {
    (padded || survivors) && !any(exited & short)
  }
  if (complete) {
    return(list(paths = paths))
  }
  list(
    paths = borrowed_lengths(paths, times, survivors),
    approximations = paste0(
      "Recording stopped at an exit in ",
      if (padded) "some or all of ", count_of(sum(paths$n[exited]), "path"),
      ". ", if (survivors) {
        paste(
          "Each was simulated for as long as the other paths were followed;",
          "give `until` or `horizon` if its planned end is known."
        )
      } else {
        "Each was simulated until its exit; give `horizon` if there was one."
      }
    )
  )
}

# When each of `paths` did `begin`, `exit` (Inf unless it `exited`) and `end`.
# The clock is the period if the survivors' ends agree better on it, as when a
# study closes on one date, and otherwise the place in the path.
follow_up_times <- function(paths, exited) {
  n_ends <- function(begin) length(unique((begin + paths$length)[!exited]))
  begin <- if (n_ends(paths$first) < n_ends(0)) paths$first else 0 * paths$n
  end <- begin + paths$length - 1
  stays <- replace(paths$stays, is.na(paths$stays), 0)
  list(
    begin = begin, exit = ifelse(exited, end - stays, Inf), end = end,
    n = paths$n
  )
}

# Could `paths`, with these `times`, all be recorded to their planned ends? Not
# if every record that is `short` (logical) ends at its exit. The log-rank test
# leaves out paths with gaps, since a gap can hide the time of an exit.
ends_at_random <- function(times, short, paths) {
  whole <- lapply(times, `[`, !nzchar(paths$gaps))
  !anyNA(paths$stays[is.finite(times$exit)]) &&
    !all(times$exit[short] == times$end[short]) &&
    abs(core(cpp_exit_log_rank(whole))) <= most_log_rank
}

# `paths`, where each that exited ends as a survivor does. Without any
# `survivors` (logical), it goes on until its exit.
borrowed_lengths <- function(paths, times, survivors) {
  donors <- core(cpp_borrow_follow_up(times))
  last <- if (survivors) max(times$end) else open_ended * max(paths$length) - 1
  ended <- paths[donors$group, ]
  ended$length <- c(last, times$end)[donors$donor + 1L] -
    times$begin[donors$group] + 1
  ended$n <- donors$n
  rbind(paths[is.infinite(times$exit), ], ended)
}

# planned_follow_up(), where the user gave the planned length.
follow_to_horizon <- function(paths, exited, horizon) {
  if (any(paths$length[exited] > horizon)) {
    abort(c(
      "{.arg horizon} must be at least the length of each path that exited.",
      x = "It is {horizon}, and one has {max(paths$length[exited])} states."
    ), "design")
  }
  extended <- any(paths$length[exited] < horizon)
  paths$length[exited] <- horizon
  others <- paths$length[paths$length > 1]
  list(paths = paths, approximations = c(
    if (extended && any(nzchar(paths$gaps))) {
      "The gaps that paths would have had after their exit are unknown."
    },
    if (any(others != horizon)) {
      paste0(
        "`horizon` is ", format_count(horizon), ", but follow-up was not the ",
        "same for all: paths without an exit have ",
        range_text(others[others != horizon]), " states. Leave it out, to ",
        "take the follow-up from them."
      )
    }
  ))
}
