# The homogeneity test where the moves of a period share a shock.

# The user's `correlation`, checked against `settings` from table_settings().
# NULL if there is no shock.
check_shock <- function(correlation, settings) {
  if (is.null(correlation) ||
    check_number(correlation, 0, 1, open = c(FALSE, TRUE)) == 0) {
    return(NULL)
  }
  if (settings$asymptotic || isFALSE(settings$pool)) {
    abort(c(
      "{.arg correlation} cannot be used with
       {.code {if (settings$asymptotic) 'asymptotic = TRUE' else
       'pool = FALSE'}}.",
      i = "A shock is simulated, from one chain for all units."
    ))
  }
  as.double(correlation)
}

# The plan for test_tables(), for `data` from compared_groups(). It adds what it
# `assumes`, for level_verdict().
shock_plan <- function(data, correlation) {
  samples <- data$samples %||% group_samples(data)
  # Separate samples that lack times all begin at 1, which dates nothing.
  dated <- data$compared != "sample" | vapply(samples, function(counts) {
    any(period_spans(counts)$begin != 1)
  }, NA)
  plan <- pooled_fit_plan(data, samples, correlation, dated)
  plan$calibration <- paste0(plan$calibration, ", with a common shock")
  plan$assumes <- c("shock", shock_order_text(data$states), paste0(
    "The moves of a period have correlation ", correlation, ". ",
    "Shocks for each ", data$compared, ": ", range_text(plan$n_periods), ". ",
    if (plan$shared) {
      paste0("The ", data$compared, "s share those of the same time.")
    } else {
      paste0("No two ", data$compared, "s share one.")
    }
  ))
  plan
}

# The counts of each group of `data`, which has paths. Every unbroken stretch of
# moves in one group is a path of its own.
group_samples <- function(data) {
  moves <- core(cpp_path_moves(data$paths))
  run <- rep.int(seq_along(moves$sizes), moves$sizes)
  time <- (data$first[moves$paths] + moves$offsets)[run] +
    sequence(moves$sizes) - 1
  stretch <- data.table::rleid(run, data$labels)
  lapply(split(seq_along(run), data$labels), function(at) {
    opens <- !duplicated(stretch[at])
    kinds <- moves$kinds[at]
    # Each move gives its end, and the first of a stretch its start too.
    codes <- rbind(replace(moves$from[kinds], !opens, NA), moves$to[kinds])
    count_paths(new_trajectories(
      data$states, codes[!is.na(codes)], tabulate(cumsum(opens)) + 1,
      first = time[at][opens]
    ))
  })
}
