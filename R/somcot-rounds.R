# Running SOMCOT's rounds under each step rule.

# The user's `steps` and `max_rounds`, checked.
step_rule <- function(steps, max_rounds) {
  # Programs may pass on the choices of release 0.1.0.
  if (identical(steps, c("auto", "theory"))) steps <- "auto"
  steps <- check_choice(steps, c("auto", "theory", "minibatch"))
  if (steps != "auto" && !is.null(max_rounds)) {
    abort("{.arg max_rounds} is for automatic steps. The others take as many
           rounds as one pass over the samples needs.")
  }
  list(steps = steps, max_rounds = check_whole(max_rounds %||% 1000))
}

# SOMCOT's answer to `comparison` (list) under `rule` (from step_rule()), on the
# unit scale, with the `plug_in` value, whether that is `loose`, and whether the
# two `disagree`. The one-pass rules read `feeds` (list of two). `iterates`
# (list) are those of the last answer, if the run goes on from there.
run_somcot <- function(comparison, rule, feeds, threads, iterates = list()) {
  exact <- solve_exactly(comparison, threads)
  solved <- if (rule$steps == "auto") {
    # After a small update one round is right, and more would only prove it.
    lower <- if (length(iterates) > 0L) exact$distance - exact$below else 0
    execution <- new_execution(label = "SOMCOT")
    core(cpp_somcot_auto(
      comparison, iterates, rule$max_rounds, lower, execution
    ))
  } else {
    run_one_pass(comparison, rule$steps, feeds, iterates)
  }
  solved[c("plug_in", "loose")] <- exact[c("distance", "loose")]
  solved$disagree <- abs(solved$distance - solved$plug_in) > 0.01
  solved
}

# The samples of each of `feeds` (list of two) that `steps` (string) take.
pass_sizes <- function(feeds, steps) {
  sizes <- c(feeds[[1L]]$size, feeds[[2L]]$size)
  if (steps == "theory") rep(min(sizes), 2L) else sizes
}

run_one_pass <- function(comparison, steps, feeds, iterates) {
  sizes <- pass_sizes(feeds, steps)
  solved <- list(iterates = iterates)
  for_blocks(max(sizes), "SOMCOT", function(block, n_blocks, execution) {
    wanted <- block_share(sizes, block, n_blocks)
    x <- feeds[[1L]]$take(wanted[1L])
    y <- feeds[[2L]]$take(wanted[2L])
    later <- core(if (steps == "theory") {
      cpp_somcot_theory(comparison, solved$iterates, x, y, sizes[1L], execution)
    } else {
      cpp_somcot_minibatch(comparison, solved$iterates, x, y, execution)
    })
    traced <- c("trace_rounds", "trace_estimates")
    later[traced] <- list(
      c(solved$trace_rounds, later$trace_rounds),
      c(solved$trace_estimates, later$trace_estimates)
    )
    solved <<- later
  })
  solved$converged <- NA
  solved
}

# `side` after theory steps took `taken` (number) samples from its `feed`. The
# rest are kept as counts, until the other chain has samples to pair with them.
keep_unused <- function(side, feed, taken, arg) {
  left <- feed$size - taken
  side$unused <- NULL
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
