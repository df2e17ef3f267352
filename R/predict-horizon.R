# The check of a forecast against the data behind it. A fit matches their moves
# over one step, but over several only if the chain is all that there is to
# them.

# A forecast is doubted if the data's own long moves are this unlikely under it,
# and differ from it by this total variation.
refuted_chance <- 1e-4
refuted_distance <- 0.03

# Warns if `model` is a fit whose own paths, followed for as near to `horizon`
# (number) as most of them go, disagree with it. Returns the caution, or NULL.
check_horizon <- function(model, horizon) {
  paths <- if (is_fit(model)) model[["data"]]
  about <- traits(model)
  if (!is.list(paths) || length(paths$lengths) < 30L) {
    return(NULL)
  }
  # Data that are too large to check whole are checked on a share of the paths.
  share <- memory_limit() / (3 * record_bytes * length(paths$codes))
  if (share < 1) model$data <- paths[even_spread(length(paths$lengths)) < share]
  records <- long_moves(fit_records(model), horizon * about$step)
  if (is.null(records)) {
    return(NULL)
  }
  cells <- expected_moves(new_panel(records))
  weights <- records$units$weight
  excess <- cells$observed - cells$expected
  p <- stats::pchisq(
    sum(excess^2 / (cells$expected + 1)) * sum(weights) / sum(weights^2),
    max(nrow(cells) - length(unique(cells$from)), 1),
    lower.tail = FALSE
  )
  distance <- sum(abs(excess)) / (2 * sum(cells$expected))
  if (!isTRUE(p < refuted_chance && distance > refuted_distance)) {
    return(NULL)
  }
  over <- if (about$continuous) {
    paste("a time of up to", format_number(records$span, 2L))
  } else {
    count_of(round(records$span / about$step), "step")
  }
  caution <- paste0(
    "The data's own moves over ", over, " disagree with the fit, by a total ",
    "variation of ", format_number(distance, 2L), ", so do not trust this ",
    "forecast. If units differ, use fit_mixture(). fit_test() says what fails."
  )
  warn("{caution}", "forecast")
  caution
}

# `records` with one move for each unit: from its first record to its last
# planned one within a `span`, which they gain. That is `horizon` (number), or
# the time for which most are followed. NULL if few such moves pass over a
# record.
long_moves <- function(records, horizon) {
  records <- plan_records(records, list(stop = character()))
  rows <- records$rows
  units <- records$units
  since <- rows$time - rows$time[units$begin][rows$unit]
  span <- min(horizon, stats::median(since[units$last]))
  if (length(records$timed) == length(records$model$states) &&
    records$about$continuous) {
    records <- cut_records(records, since, span)
    rows <- records$rows
    units <- records$units
    since <- rows$time - rows$time[units$begin][rows$unit]
    rows$sight[rows$sight == sights$pass] <- sights$visit
    rows$record <- rows$state[last_true(!is.na(rows$state))]
  }
  # After its exit a unit stays where it is, whether or not that is recorded.
  exited <- seq_along(since) > units$end[rows$unit]
  rows$record[exited] <- rows$state[units$end][rows$unit[exited]]
  restart <- rows$sight == sights$start & since > 0
  rows$record[restart] <- rows$state[restart]
  seen <- rows$sight == sights$visit | restart
  told <- which(seen & since <= span * (1 + 1e-9))
  last <- replace(units$begin, rows$unit[told], told)
  first <- rows$sight == sights$start & !restart | seen & since == 0
  between <- !first & seq_along(since) < last[rows$unit]
  if (sum(rows$sight[between] <= sights$entry) < nrow(units) / 4) {
    return(NULL)
  }
  rows$sight[!first] <- sights$pass
  rows$sight[last[last > units$begin]] <- sights$visit
  records[c("rows", "timed", "span")] <- list(rows, integer(), span)
  records$units$end <- last
  records
}
