# Starts a monitor, and feeds it through the core.

# A monitor of `reference` (a model) that has seen nothing. It has an `alpha` or
# a `run_length` (number or NULL).
new_monitor <- function(reference, alpha, run_length) {
  shape <- monitor_shape(reference, alpha, run_length)
  check_memory(
    28 * shape$processes * shape$size + 20 * shape$cells, "This monitor"
  )
  feed_monitor(new_stored("ergodic_monitor",
    states = reference$states, reference = reference, alpha = alpha,
    run_length = run_length, threshold = shape$threshold, n = 0, alarm = FALSE,
    alarm_time = NA_real_, alarm_states = character(), change_time = NA_real_,
    impossible = data.frame(from = character(), to = character()),
    alarm_log_e_value = NA_real_, last = NA_integer_, signs = character()
  ), NULL)
}

# What the core makes of a monitor of `reference` (a model) with an `alpha` or a
# `run_length` (number or NULL): its `threshold`, and the sizes of its memory.
monitor_shape <- function(reference, alpha, run_length) {
  rule <- list(alpha = alpha, run_length = run_length)
  core(if (traits(reference)$plain) {
    cpp_monitor_shape(reference$matrix, rule)
  } else {
    cpp_model_monitor_shape(strata_shape(reference), rule)
  })
}

# `monitor` (of a plain chain) after `paths` (trajectories).
feed_chain <- function(monitor, paths) {
  map <- if (length(paths$states) > 0L) {
    match_states(paths$states, monitor$states, "x", "the reference")
  }
  codes <- as.integer(map)[paths$codes]
  data <- list(codes = codes, lengths = paths$lengths)
  if (is_incomplete(paths) ||
    is.character(paths$recording$timed) && anyNA(codes)) {
    data <- completed_moves(paths, monitor)
    monitor$last <- NA_integer_
  }
  monitor <- feed_monitor(monitor, data)
  is_open <- paths$lengths[length(paths$lengths)] > 0
  monitor$last <- if (is_open) codes[length(codes)] else NA_integer_
  monitor
}

# The moves from known states in `paths`, whose records may be missing or
# censored, as `codes` and `lengths` of paths of one move each for the plain
# `monitor`.
completed_moves <- function(paths, monitor) {
  paths <- paths_on_states(paths, monitor$states, "x")
  if (!is.na(monitor$last)) {
    rows <- c(1L, seq_along(paths$codes))
    paths <- take_codes(paths, rows, paths$lengths + 1)
    paths$codes[1L] <- monitor$last
  }
  records <- read_records(paths, monitor$reference)
  state <- records$rows$state
  known <- c(FALSE, !is.na(state[-length(state)]))[seq_along(state)]
  moves <- predicted_moves(records, known)
  list(
    codes = c(rbind(moves$from, moves$to)), lengths = rep(2, length(moves$to))
  )
}

# `monitor` after `stream`, from new_stream() or continue_stream().
feed_model <- function(monitor, stream) {
  if (all(is.na(stream$paths$codes))) {
    monitor["tail"] <- list(stream_tail(stream, monitor$reference))
    return(monitor)
  }
  records <- withCallingHandlers(
    read_records(stream$paths, monitor$reference, "x", keys = stream$keys),
    ergodic_error_covariate = function(error) explain_rows(error, stream)
  )
  model <- records$model
  # The first chain that a function gives settles the states and the strata.
  if (length(monitor$states) == 0L) {
    monitor <- new_monitor(
      check_known(model), monitor$alpha, monitor$run_length
    )
  }
  if (!traits(model)$continuous) check_consecutive(stream)
  monitor["tail"] <- list(stream_tail(stream, model))
  feed_monitor(monitor, seen_moves(records, stream$carried))
}

# `monitor` after `data` (list or NULL): for a plain chain the `codes` and
# `lengths` of paths on its states, and otherwise the result of seen_moves().
feed_monitor <- function(monitor, data) {
  rule <- list(alpha = monitor$alpha, run_length = monitor$run_length)
  reference <- monitor$reference
  memory <- monitor[["memory"]]
  execution <- new_execution(1L, "Monitoring")
  fed <- core(if (traits(reference)$plain) {
    cpp_monitor(
      reference$matrix, rule, memory, as.integer(data$codes),
      as.double(data$lengths), monitor$last, execution
    )
  } else {
    cpp_model_monitor(strata_shape(reference), rule, memory, data, execution)
  })
  monitor$n <- monitor$n + fed$moves
  monitor$e_value <- exp(fed$now$log_evidence)
  monitor$log_e_value <- fed$now$log_evidence
  monitor[c("memory", "stride", "leader")] <- fed[c("memory", "stride", "now")]
  if (is.null(fed$alarm)) monitor else raise_alarm(monitor, fed)
}

# `monitor` with the alarm that `fed`, the core's result, has raised.
raise_alarm <- function(monitor, fed) {
  evidence <- fed$alarm$by_state
  behind <- which(evidence >= min(max(evidence), max(evidence) / 2))
  monitor$alarm <- TRUE
  monitor$alarm_time <- fed$memory$alarm_time
  monitor$alarm_log_e_value <- fed$alarm$log_evidence
  monitor$alarm_states <- monitor$states[behind[order(-evidence[behind])]]
  refuted <- is.infinite(fed$alarm$log_evidence)
  if (refuted) {
    move <- monitor$states[fed$alarm_move]
    monitor$impossible <- data.frame(from = move[1L], to = move[2L])
  }
  if (!is.null(monitor$run_length)) {
    monitor$change_time <-
      if (refuted) monitor$alarm_time else fed$alarm$since + 1
  }
  monitor
}
