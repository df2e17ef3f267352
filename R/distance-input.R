# What is known of one chain whose distance is wanted: its matrix, transitions
# that it made, or samples of its discounted occupancy.

# `x` (a chain, data or occupancy samples, the argument `arg`) as a list of
# `source` (string), `states`, `table` (a matrix, or cells of counts), `start`
# (position) and `size` (the number of samples, NA for a chain). A chain
# also says if it is `estimated`. `start` is one label, or NULL. If
# the method takes `hidden` (logical) states, see hidden_input().
as_chain_input <- function(x, arg, start = NULL, hidden = FALSE) {
  check_given(x, arg)
  if (inherits(x, "ergodic_occupancy")) {
    occupancy_input(check_occupancy(x, arg), arg, start)
  } else if (is.function(x)) {
    abort(c(
      "{.arg {arg}} must be a chain, data or occupancy samples.",
      i = "Draw from a simulator with {.fn sample_occupancy} first."
    ))
  } else if (holds_data(x)) {
    transition_input(x, arg, start)
  } else if (hidden && is_model(x) && traits(as_model(x, arg))$latent) {
    hidden_input(as_model(x, arg), arg, start)
  } else {
    chain <- as_chain(x, arg)
    list(
      source = "chain", states = chain$states, table = chain$matrix,
      start = if (!is.null(start)) {
        find_start(start, chain$states, arg)
      } else if (is.null(chain$start)) {
        1L
      } else {
        start_state(chain)
      },
      size = NA_real_, estimated = is_estimate(chain)
    )
  }
}

# Is `x` (any value) data? A bare table is a chain.
holds_data <- function(x) {
  inherits(x, "ergodic_counts") || (is_paths(x) && !inherits(x, "igraph")) ||
    is_row_frame(x) || is_lazy(x)
}

# The position of `start` (one label) in `states` (character) of `arg` (string).
find_start <- function(start, states, arg) {
  if (length(start) != 1L) {
    abort(c(
      "{.arg start} must hold one state for {.arg {arg}}.",
      x = "It is {describe(start)}."
    ), "states")
  }
  match_states(start, states, "start", paste0("`", arg, "`"))
}

# as_chain_input() for paths or counts.
transition_input <- function(x, arg, start) {
  if (is.data.frame(x) || is_paths(x)) x <- ignore_weights(as_paths(x, arg))
  counts <- as_counts(x, arg)
  position <- if (!is.null(start)) {
    find_start(start, counts$states, arg)
  } else if (inherits(x, "ergodic_trajectories")) {
    x$codes[which.min(is.na(x$codes))]
  } else {
    commonest_start(counts$design$paths)
  }
  counted_input("transitions", counts$states, counts$cells, position, arg)
}

# The state in which most of `paths` (a design's data frame, or NULL) begin. It
# stands in for the first path's start, since counts keep no order of paths.
commonest_start <- function(paths) {
  totals <- if (!is.null(paths)) tapply(paths$n, paths$start, sum)
  if (length(totals) == 0L) 1L else as.integer(names(which.max(totals)))
}

# as_chain_input() for `samples` (ergodic_occupancy). They hold only for the
# start that they were drawn from, so any other `start` is refused.
occupancy_input <- function(samples, arg, start = NULL) {
  states <- samples$states
  own <- match(samples$start, states)
  if (!is.null(start) && find_start(start, states, arg) != own) {
    abort(c(
      "{.arg start} conflicts with the samples in {.arg {arg}}.",
      x = "They were drawn from {quoted(samples$start)}, not from
           {quoted(as_label(start))}.",
      i = "Leave {.arg start} out, or draw the samples again."
    ), "conflict")
  }
  counted_input("occupancy", states, occupancy_cells(samples), own, arg)
}

# as_chain_input() for counted moves. `cells` (data frame of `from`, `to` and
# `n`) and `start` (position) index `states` (character).
counted_input <- function(source, states, cells, start, arg) {
  if (!start %in% cells$from) {
    abort(c(
      "{.arg {arg}} has no move out of its start, {quoted(states[start])}.",
      i = if (source == "occupancy") {
        "Draw more samples: the start gets about (1 - gamma) of them."
      } else {
        "Choose a {.arg start} that the data leave:
         {list_labels(states[unique(cells$from)])}."
      }
    ), "states")
  }
  list(
    source = source, states = states, table = cells, start = as.integer(start),
    size = sum(cells$n)
  )
}

# An upper bound on the moves that the chain behind `input` (list) allows.
input_moves <- function(input) {
  table <- input$table
  as.double(if (input$source != "chain") {
    nrow(table) + length(input$states)
  } else if (is_sparse(table)) {
    length(table@x)
  } else {
    sum(table > 0)
  })
}

# `input` (list) in words. The number of states does not go through count_of(),
# which would take a sixth of the time of a small comparison.
input_text <- function(input) {
  n_states <- length(input$states)
  paste0(
    switch(input$source,
      chain = "a chain",
      transitions = count_of(input$size, "transition"),
      occupancy = count_of(input$size, "occupancy sample")
    ),
    sprintf(" on %d state", n_states), if (n_states > 1L) "s"
  )
}

# The discounted occupancy of each state, at `gamma` (number), under the chain
# that `input` (list) gives or estimates.
input_shares <- function(input, gamma) {
  execution <- new_execution(label = "Solving")
  solved <- core(cpp_state_occupancy(input, gamma, execution))
  if (!solved$fitted) {
    abort(c(
      "The fit to the occupancy samples did not converge.",
      i = "More samples, or a lower {.arg gamma}, would help."
    ), "convergence")
  }
  if (solved$error > solver_tolerance) {
    warn(c(
      "The iteration for the discounted occupancy did not converge.",
      x = "Its shares may be off by {format_number(solved$error, 2L)} in all.",
      i = "Precision falls as {.arg gamma} nears 1."
    ), "convergence")
  }
  solved$shares
}

# An error over this, in a share of time or in a distance on the unit scale, is
# not passed over in silence.
solver_tolerance <- 1e-6

# The discounted time that the chain fitted to `input` (list) spends, at
# `gamma` (number), in states that the data left never, and under ten times.
thin_weights <- function(input, gamma) {
  if (input$source == "chain") {
    return(c(unvisited = 0, rare = 0))
  }
  shares <- input$shares %||% input_shares(input, gamma)
  left <- state_totals(list(states = input$states, cells = input$table))
  c(
    unvisited = sum(shares[left == 0]),
    rare = sum(shares[left > 0 & left < 10])
  )
}

# as_chain_input() for the latent `model` (the argument `arg`) from the user's
# `start`. It also has the `emission` of its true states, and their `chances` at
# the start.
hidden_input <- function(model, arg, start) {
  about <- traits(model)
  if (about$continuous || !is.null(about$by)) {
    abort(
      "{.arg {arg}} must be in discrete time, and must not vary. Build it from
       its chains over one step.", "model"
    )
  }
  shows <- emission(model)
  if (is.null(shows)) {
    matrix <- transitions(model)$matrices[[1L]]
    classes <- names(inner_chains(model))
    shows <- rep(1, length(classes)) %x% diag(length(model$states))
    dimnames(shows) <- list(
      paste0(rep(classes, each = ncol(shows)), ": ", model$states), model$states
    )
    dimnames(matrix) <- rep(list(rownames(shows)), 2L)
    chances <- model_start(model, start)$chances
  } else {
    chain <- inner_chains(model)[[1L]]
    matrix <- member_matrix(chain)
    chances <- start_chances(
      chain, start %||% model[["initial"]] %||% model$start
    )
  }
  list(
    source = "chain", states = rownames(shows), table = matrix,
    start = unname(which.max(chances)), size = NA_real_,
    estimated = is_estimate(model), emission = shows, chances = unname(chances)
  )
}
