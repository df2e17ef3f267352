# The fields that both kinds of distance share.

# An object of `class` (string) that answers `comparison` (list) with the unit
# `distance` (number). `coupling`, `x_given_y` and `y_given_x` are matrices by
# pair, the last two up to a factor for each given state. `...` holds further
# fields, and `notes` (character or NULL) any warnings.
new_distance <- function(class, comparison, distance, coupling, x_given_y,
                         y_given_x, ..., notes = NULL) {
  x <- comparison$x
  y <- comparison$y
  labels <- dimnames(comparison$cost)
  dimnames(coupling) <- dimnames(x_given_y) <- dimnames(y_given_x) <- labels
  result <- list(
    distance = as_cost(distance, comparison), ..., coupling = coupling,
    encoder = row_distributions(t(x_given_y)),
    decoder = row_distributions(y_given_x),
    cost = comparison$cost, gamma = comparison$gamma,
    start = c(x = x$states[x$start], y = y$states[y$start]),
    inputs = c(x = input_text(x), y = input_text(y)),
    notes = as.character(c(notes, estimate_note(x, "x"), estimate_note(y, "y")))
  )
  class(result) <- c(class, "ergodic_distance")
  result
}

# What to say if `input` (list), the argument `arg` (string), is a fitted chain.
estimate_note <- function(input, arg) {
  if (isTRUE(input$estimated)) {
    paste(
      arg, "is an estimate, and is taken as known: no error shown includes its",
      "own. Give its data instead, for an interval."
    )
  }
}

# `result` (ergodic_distance), unless its fields were edited out of shape. A
# result of somcot() that was saved without bounds gets missing ones.
check_distance <- function(result) {
  if (!is.list(result) || !distance_is_sound(result)) {
    abort(c(
      "This distance is damaged: its fields do not fit together.",
      i = "Compute it again instead of editing it."
    ), "damaged")
  }
  if (inherits(result, "ergodic_somcot") && is.null(result[["bounds"]])) {
    result$bounds <- c(lower = NA_real_, upper = NA_real_)
    result$trace[c("lower", "upper")] <- NA_real_
  }
  result
}

distance_is_sound <- function(result) {
  sampled <- inherits(result, "ergodic_somcot")
  numbers <- c("distance", "gamma", if (sampled) {
    c("plug_in", "rounds", "delta")
  } else {
    c("lower", "upper", "sweeps")
  })
  labels <- dimnames(result[["cost"]])
  by_pair <- function(field) {
    table <- result[[field]]
    is.matrix(table) && is.numeric(table) &&
      identical(dimnames(if (field == "encoder") t(table) else table), labels)
  }
  sides <- function(field) identical(names(result[[field]]), c("x", "y"))
  tables <- c("cost", "coupling", "encoder", "decoder")
  if (!sampled) tables <- c(tables, "by_start")
  !is.null(labels) && all(
    vapply(result[numbers], is_number, NA), vapply(tables, by_pair, NA),
    sides("start"), sides("inputs"), !sampled || run_is_sound(result)
  )
}

# The same for the fields that describe the run of `result` (ergodic_somcot).
run_is_sound <- function(result) {
  singles <- c("sampling_error", "error_bound", "converged", "steps")
  is.data.frame(result$trace) && all(
    lengths(result[singles]) == 1L, nrow(result$trace) > 0L,
    c("round", "estimate", names(result[["bounds"]])) %in% names(result$trace),
    is.null(result[["bounds"]]) || is.numeric(result$bounds) &&
      identical(names(result$bounds), c("lower", "upper"))
  )
}

# A discounted share of time under this is rounding error, and counts as none.
least_share <- 1e-12

# Each row of `weights` (matrix) over its sum, or NA if that is only rounding.
row_distributions <- function(weights) {
  totals <- rowSums(weights)
  totals[totals < least_share] <- NA
  weights / totals
}

# `result` (ergodic_distance) with the field `unvisited`, and with warnings if
# the chains spend much time in states that the data in `comparison` (list)
# leave never or seldom.
add_thin_data <- function(result, comparison) {
  weights <- thin_weights(comparison$x, comparison$gamma) +
    thin_weights(comparison$y, comparison$gamma)
  result$unvisited <- weights[["unvisited"]]
  result$notes <- c(
    result$notes,
    if (result$unvisited > 0.01) {
      caution(c(
        "States that the data never leave have weight
         {format_number(result$unvisited, 2L)}, and were taken to stay put.",
        i = paste0(
          "Unless they do, the distance may be off by up to ",
          format_number(as_cost_gap(min(result$unvisited, 1), comparison), 2L),
          "."
        )
      ), "unvisited")
    },
    if (weights[["rare"]] > 0.05) {
      caution(c(
        "States that the data leave fewer than 10 times have weight
         {format_number(weights[['rare']], 2L)}.",
        i = "The estimate may be further off than it seems. More paths from the
             start would help."
      ), "few_counts")
    }
  )
  result
}

# Warns, and returns the warning as a note. `message` is as for warn().
caution <- function(message, class, env = parent.frame()) {
  warn(message, class, env)
  text <- vapply(message, cli::format_inline, "", .envir = env)
  gsub("\\s+", " ", cli::ansi_strip(paste(text, collapse = " ")))
}
