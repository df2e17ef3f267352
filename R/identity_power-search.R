# Power by simulation, and the search for a length.
#
# A `study` is a list of `alpha`, `runs`, `threads` and what study_paths()
# gives.

# The runs of a rough first look.
pilot_runs <- 200

# For each of `truths` (list of models), the `power` at `length` (number) from
# `runs` (number) data sets, and its `mc_error`.
simulate_power <- function(study, truths, length, runs) {
  test <- study_test(study, length)
  alpha <- study$alpha
  pool <- ceiling(max(3 * runs, (if (runs > pilot_runs) 100 else 20) / alpha))
  null <- test$parts(study$reference, pool)
  # The pool misplaces the level by about this much, for all data sets at once.
  level_error <- mc_error(alpha, pool)
  results <- vapply(truths, function(truth) {
    p <- core(cpp_pool_test(
      null, test$parts(truth, runs), test$weights
    ))$p_value
    power <- mean(p <= alpha)
    shift <- mean(abs(p - alpha) < 2 * level_error) / 4
    c(power, sqrt(mc_error(power, runs)^2 + shift^2))
  }, numeric(2L))
  data.frame(length = length, power = results[1L, ], mc_error = results[2L, ])
}

# The same for one `truth` at several `lengths` (numeric).
power_curve <- function(study, truth, lengths, runs) {
  do.call(rbind, lapply(lengths, function(length) {
    simulate_power(study, list(truth), length, runs)
  }))
}

# The fields of the result: `at` (row of a curve) is the answer among `curves`
# (list, the most precise first).
power_answer <- function(at, curves) {
  curve <- do.call(rbind, curves)
  curve <- curve[!duplicated(curve$length), ]
  curve <- curve[order(curve$length), ]
  rownames(curve) <- NULL
  c(as.list(at[c("power", "length", "mc_error")]), list(curve = curve))
}

power_at_length <- function(study, truth, length) {
  at <- power_curve(study, truth, length, study$runs)
  around <- 1 + ceiling((length - 1) * 2^c(-4:-1, 1:2))
  around <- unique(pmin(around, study$longest))
  power_answer(at, list(at, power_curve(study, truth, around, pilot_runs)))
}

# Pilot runs at lengths whose transitions double until `power` (number) is met.
pilot_curve <- function(study, truth, power) {
  if (traits(study$reference)$plain) check_reachable(study, truth)
  curve <- NULL
  lengths <- 1 + 2^(0:floor(log2(longest_planned / sum(study$starts))))
  for (length in unique(pmin(lengths, study$longest))) {
    curve <- rbind(curve, power_curve(study, truth, length, pilot_runs))
    if (curve$power[nrow(curve)] >= power) {
      return(curve)
    }
  }
  abort(c(
    "No length gives power {power} against this alternative.",
    x = "With paths of {format(length, digits = 2)} states it is about
         {curve$power[nrow(curve)]}.",
    i = "If the rows that differ are soon left for good, use more {.arg paths}."
  ), "unreachable")
}

# Refuses a `truth` that agrees with the reference wherever the paths can go.
check_reachable <- function(study, truth) {
  reached <- study$starts > 0
  differs <- row_sums(abs(truth$matrix - study$reference$matrix)) > 1e-12
  moves <- matrix_cells(truth$matrix)
  while (!any(reached & differs)) {
    new <- moves$to[reached[moves$from] & !reached[moves$to]]
    if (length(new) == 0L) {
      abort(c(
        "No length gives more power than {.arg alpha} against this
         alternative.",
        x = "It equals the reference in every state that the paths can reach.",
        i = "Change {.arg alternative}, or {.arg start}."
      ), "unreachable")
    }
    reached[new] <- TRUE
  }
}

# Full runs at lengths a fifth apart walk from the pilot's guess until two
# neighbours straddle `power`. The answer lies between them, in probits.
length_for_power <- function(study, truth, power) {
  pilot <- pilot_curve(study, truth, power)
  full <- power_curve(study, truth, crossing(pilot, power), study$runs)
  rising <- full$power < power
  repeat {
    last <- full[nrow(full), ]
    if ((last$power < power) != rising || (!rising && last$length == 2)) break
    moves <- last$length - 1
    if (rising && last$length >= study$longest) {
      abort("No length reliably gives power {power}.", "unreachable")
    }
    # Steps lengthen where the curve is flat, so that the walk ends.
    ratio <- 1.2^max(1, nrow(full) - 3)
    moves <- if (rising) ceiling(moves * ratio) else max(1, moves %/% ratio)
    length <- min(moves + 1, study$longest)
    full <- rbind(full, power_curve(study, truth, length, study$runs))
  }
  pair <- utils::tail(full, 2L)
  length <- crossing(pair[order(pair$length), ], power)
  # Lengths are whole, so one that was itself measured may overshoot.
  at <- if (length %in% pair$length) {
    pair[match(length, pair$length), ]
  } else {
    list(power = power, length = length, mc_error = max(pair$mc_error))
  }
  beyond <- power_curve(
    study, truth, min(2 * at$length, study$longest), pilot_runs
  )
  power_answer(at, list(full, pilot, beyond))
}

# The length at which `curve` (data frame) meets `power` (number), between its
# last two rows.
crossing <- function(curve, power) {
  pair <- utils::tail(curve, 2L)
  if (pair$power[1L] >= power) {
    return(pair$length[1L])
  }
  z <- stats::qnorm(pmin(pmax(c(pair$power, power), 1e-6), 1 - 1e-6))
  moves <- pair$length - 1
  share <- (z[3L] - z[1L]) / max(z[2L] - z[1L], 1e-9)
  1 + ceiling(moves[1L] * (moves[2L] / moves[1L])^share - 1e-9)
}
