# Running SOMCOT's rounds under each step rule.

# The user's `steps` and `max_rounds`, checked.
step_rule <- function(steps, max_rounds) {
  steps <- check_choice(steps, c("auto", "theory", "minibatch"))
  if (steps == "theory" && !is.null(max_rounds)) {
    abort("{.arg max_rounds} is not for theory steps, which take one round for
           each pair of samples.")
  }
  list(
    steps = steps,
    max_rounds = if (!is.null(max_rounds)) check_whole(max_rounds)
  )
}

# SOMCOT's answer to `comparison` (list) under `rule` (from step_rule()), on the
# unit scale. The one-pass rules read `feeds` (list of two). The run goes on
# from `stream` (list), if there is one.
run_somcot <- function(comparison, rule, feeds, threads, stream = NULL) {
  earlier <- stream[c("x", "y")] %||% lapply(comparison[c("x", "y")], uncounted)
  most <- rule$max_rounds %||% most_rounds(comparison, rule$steps)
  execution <- new_execution(threads, "SOMCOT")
  solved <- core(cpp_somcot(
    comparison, earlier, feeds, as.list(stream$iterates), rule$steps, most,
    execution
  ))
  colnames(solved$trace) <- c("round", "estimate", "lower", "upper")
  last <- solved$trace[nrow(solved$trace), ]
  solved$distance <- last[["estimate"]]
  solved$bounds <- last[c("lower", "upper")]
  if (!solved$settled && rule$steps != "theory" && is.null(rule$max_rounds)) {
    abort(c(
      "SOMCOT did not settle in {count_of(most, 'round')}.",
      x = "Its estimate is
           {format_number(as_cost(solved$distance, comparison), 4L)}, and its
           bounds are {bounds_text(as_cost(solved$bounds, comparison))}.",
      i = "Use {.fn bisimulation_distance}, or set {.arg max_rounds} to get the
           result as it stands."
    ), "convergence")
  }
  solved
}

# `side` (list) before it had any data.
uncounted <- function(side) {
  side$table <- lapply(side$table, `[`, 0L)
  side
}

# The pairs of samples in `opened` (from open_sides()), one from each chain.
paired_samples <- function(opened) {
  min(opened[[1L]]$feed$size, opened[[2L]]$feed$size)
}

# `side` after theory steps took `taken` (number) samples from its `feed`. The
# rest are kept as counts, until the other chain has samples to pair with them.
keep_unused <- function(side, feed, taken, arg) {
  left <- feed$size - taken
  side$unused <- side$owed <- NULL
  if (left > 0 && side$source == "occupancy") {
    side$unused <- count_feed(feed, left, side$states)
    inform(c(
      "Theory steps use only the first {format_count(taken)} samples of each
       chain.",
      i = "The other {format_count(left)} of {.arg {arg}} count in the plug-in
           value, and wait for {.fn update} to bring more of the other chain."
    ))
  }
  side
}
