# Confidence limits for a function of a fit, from the chains around it.

# The user's `draws`, if they are enough for `level` (number).
check_draws <- function(draws, level) {
  draws <- check_whole(draws)
  if (tail_rank(draws, level) < 1) {
    abort(c(
      "{.arg draws} is too small for a {.arg level} of {level}.",
      i = "It needs at least
           {format_count(ceiling(2 / (1 - level) - 1 - 1e-6))}."
    ))
  }
  draws
}

# The rank of the lower limit among `draws` (number).
tail_rank <- function(draws, level) {
  floor((draws + 1) * (1 - level) / 2 + 1e-9)
}

interval_bytes <- function(n_values, draws) {
  (20 * draws + 400) * n_values
}

# What the intervals at `level` from `draws` (numbers) are, as a sentence.
limits_text <- function(level, draws) {
  paste0(
    "The ", level_text(level), " intervals are approximate, and each holds on ",
    "its own. They come from ", count_of(draws, "chain"), " drawn around the ",
    "fit, and allow for moves that were never seen, but not for states that ",
    "were neither seen nor declared."
  )
}

# The `lower` and `upper` limits at `level` for `estimate` (numeric), which is
# what `value_of` (function of a known model) gives `fit`, and their `cautions`.
# It also has `notes`. The dots are `wanted` in model_draws().
fit_limits <- function(fit, value_of, estimate, level, draws, ...) {
  around <- model_draws(fit, list(level = level, most = draws, ...))
  trial <- new_trial(value_of, length(estimate))
  values <- matrix(NA_real_, draws, length(estimate))
  for (i in cli::cli_progress_along(seq_len(draws), "Drawing chains")) {
    values[i, ] <- trial$value(around$draw()) %||% abort(c(
      "The value could not be found for a chain that was drawn around the fit.",
      x = "{trial$failure()}"
    ), "draws")
  }
  centre <- as.vector(estimate)
  reach <- probe_reach(around, trial, centre)
  limits <- combine_limits(
    centre, draw_ranks(values, level), reach, isTRUE(around$normal)
  )
  lacking <- sum(is.na(limits$lower))
  list(
    lower = replace(estimate, TRUE, limits$lower),
    upper = replace(estimate, TRUE, limits$upper),
    notes = around$notes,
    cautions = c(
      around$cautions, trial$caution(),
      if (reach$failed > 0) {
        paste0(
          "The intervals leave out ", count_of(reach$failed, "unseen move"),
          " under which the value could not be found."
        )
      },
      if (lacking > 0) {
        paste0(
          "There is no interval for ", count_of(lacking, "value"),
          ", missing for some of the chains."
        )
      }
    )
  )
}

# Calls `value_of` (function) in silence. `value(model)` is NULL if it fails, or
# does not give `size` (number) values; `failure()` then says why. `caution()`
# tells of any warnings.
new_trial <- function(value_of, size) {
  failure <- warned <- NULL
  quietly <- function(model) {
    withCallingHandlers(value_of(model),
      message = function(message) tryInvokeRestart("muffleMessage"),
      warning = function(warning) {
        warned <<- warned %||% first_line(warning)
        tryInvokeRestart("muffleWarning")
      }
    )
  }
  list(
    value = function(model) {
      failure <<- "Its length was not the same."
      value <- tryCatch(quietly(model), error = function(error) {
        failure <<- conditionMessage(error)
        NULL
      })
      if (length(value) == size) as.vector(value)
    },
    failure = function() failure,
    caution = function() {
      if (!is.null(warned)) paste("Some chains brought a warning:", warned)
    }
  )
}

# How far the rare moves of `around` (from model_draws()) take the values
# `centre` (numeric) under `trial`: the `least` and `most` of each, under the
# `unseen` moves and under the `seen`, and how many moves `failed`.
probe_reach <- function(around, trial, centre) {
  least <- most <- list(unseen = centre, seen = centre)
  failed <- 0
  for (i in cli::cli_progress_along(around$seen, "Trying rare moves")) {
    value <- trial$value(around$probe(i))
    side <- around$seen[i] + 1L
    if (is.null(value)) {
      failed <- failed + 1
    } else {
      least[[side]] <- pmin(least[[side]], value, na.rm = TRUE)
      most[[side]] <- pmax(most[[side]], value, na.rm = TRUE)
    }
  }
  list(least = least, most = most, failed = failed)
}

# For each column of `values` (matrix): its `least`, `lower`, `median`, `upper`
# and `most` at `level` (number), and whether all are `whole`.
draw_ranks <- function(values, level) {
  n <- nrow(values)
  tail <- tail_rank(n, level)
  ranks <- c(1, tail, (n + 1) %/% 2, n + 1 - tail, n)
  found <- vapply(seq_len(ncol(values)), function(j) {
    x <- values[, j]
    if (anyNA(x)) {
      return(rep(NA_real_, 6L))
    }
    c(sort.int(x, partial = unique(ranks))[ranks], all(x == floor(x)))
  }, numeric(6L))
  stats::setNames(
    asplit(found, 1L), c("least", "lower", "median", "upper", "most", "whole")
  )
}

# How much further the lower limit of a count of steps goes, on the log scale.
# tools/bench/interval_coverage.R measures it on equal wells.
tie_stretch <- 4 / 3

# The `lower` and `upper` limits around `centre` (numeric), from `drawn` (from
# draw_ranks()) and `reach` (from probe_reach()). Draws are biased as the
# estimate may be. If that is about `normal` (logical), they are centred on it.
# Otherwise the limits also cover what they would be without either bias.
combine_limits <- function(centre, drawn, reach, normal = FALSE) {
  drawn <- lapply(drawn, as.vector)
  positive <- do.call(pmin, c(drawn["least"], reach$least)) >= 0
  share <- positive & do.call(pmax, c(drawn["most"], reach$most)) <= 1
  # Each scale stretches to infinity the ends that its values cannot pass.
  both_ends <- new_scale(positive, share)
  bias <- both_ends$to(drawn$median) - both_ends$to(centre)
  bias[!is.finite(bias)] <- 0
  moved <- function(limit, side) {
    shift <- if (normal) bias else 2 * bias * (side * bias < 0)
    ifelse(shift == 0, limit, both_ends$from(both_ends$to(limit) - shift))
  }
  lower <- moved(drawn$lower, -1)
  upper <- moved(drawn$upper, 1)
  # A count of steps stays whole. A chance of 0 is no count, as its reach shows.
  tried <- do.call(cbind, c(reach$least, reach$most, list(centre)))
  whole <- which(drawn$whole == 1 & rowSums(tried != floor(tried)) == 0)
  # A mixing time is the worst over starts. Where two tie, as in equal wells,
  # noise of either sign raises it, and too few draws fall below the truth.
  stretched <- centre * (drawn$lower / centre)^tie_stretch
  steps <- intersect(whole, which(positive & !share & is.finite(stretched)))
  lower[steps] <- pmin(lower, stretched)[steps]
  lower <- add_errors(centre,
    pmin(lower, reach$least$seen), reach$least$unseen,
    new_scale(positive, FALSE)
  )
  upper <- add_errors(centre,
    pmax(upper, reach$most$seen), reach$most$unseen, new_scale(FALSE, share)
  )
  lower[whole] <- round(lower[whole])
  upper[whole] <- round(upper[whole])
  list(lower = lower, upper = upper)
}

# Functions `to` and `from` a scale without ends, for values that are
# `above_zero` and `below_one` (logical vectors).
new_scale <- function(above_zero, below_one) {
  kind <- 1L + above_zero + 2L * below_one
  by_kind <- function(maps) {
    function(x) {
      for (k in 2:4) {
        at <- which(kind == k)
        x[at] <- maps[[k - 1L]](x[at])
      }
      x
    }
  }
  list(
    to = by_kind(list(log, \(x) -log1p(-x), stats::qlogis)),
    from = by_kind(list(exp, \(x) -expm1(-x), stats::plogis))
  )
}

# The limit that `a` and `b`, on one side of `centre` (all numeric), give
# together, if their errors on `scale` (from new_scale()) are independent.
add_errors <- function(centre, a, b, scale) {
  origin <- scale$to(centre)
  first <- scale$to(a) - origin
  second <- scale$to(b) - origin
  size <- Mod(complex(real = first, imaginary = second))
  both <- scale$from(origin + sign(first) * size)
  farther <- ifelse(a == centre | b != centre & (b > a) == (a > centre), b, a)
  ifelse(a == centre | b == centre | is.na(both), farther, both)
}
