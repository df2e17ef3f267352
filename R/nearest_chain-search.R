# The search for the least value of a function that has kinks, on a family whose
# edge may be unknown. Values are on the unit scale of a distance.

# A gain under this is no gain: it is near the solver's own error.
least_gain <- 1e-9

# `member(par)` gives a chain, or NULL outside the family. `solve(chain,
# share_done)` gives its `value` and the `gradient` in its entries. `box` is
# from parameter_box(). Gives the `best` point, all the `values` found, and
# whether the search `converged` within `max_solves` (number), ended `at_edge`
# of the family, and found each parameter `idle`.
find_minimum <- function(member, solve, box, max_solves) {
  values <- numeric()
  best <- NULL
  cut_short <- FALSE
  # The point at `par`, moved into the box, or NULL if there is none to be had.
  visit <- function(par) {
    cut_short <<- length(values) >= max_solves
    par <- stats::setNames(into_box(par, box), names(box$init))
    chain <- if (!cut_short && all(is.finite(par))) member(par)
    if (is.null(chain)) {
      return(NULL)
    }
    point <- solve(chain, length(values) / (length(values) + 100))
    point[c("par", "member")] <- list(par, chain)
    values <<- c(values, point$value)
    if (is.null(best) || point$value < best$value) best <<- point
    point
  }
  slopes <- function(point) with_slopes(point, member, box)
  visit(box$init)
  repeat {
    descend(slopes(best), visit, slopes, box)
    stop_point <- slopes(best)
    idle <- probe(stop_point, visit, box)
    if (stop_point$value - best$value < least_gain && stop_point$at_edge) {
      slide(best, visit, box)
    }
    if (stop_point$value - best$value < least_gain || cut_short) break
  }
  list(
    best = best, values = values, converged = !cut_short,
    at_edge = stop_point$at_edge, idle = idle
  )
}

into_box <- function(par, box) {
  pmin(pmax(par, box$lower), box$upper)
}

# `point` (list) with the `slope` of its value in each parameter, in units of
# that parameter's scale. A parameter is `held`, with no slope, if it cannot
# move downhill. The point is `at_edge` if the family fails just beside it.
with_slopes <- function(point, member, box) {
  par <- point$par
  sides <- vapply(seq_along(par), function(i) {
    step <- 1e-6 * max(min(abs(par[[i]]), box$scale[i]), 1e-2 * box$scale[i],
      1e-3 * abs(par[[i]])
    )
    # The changes in the parameter and the value, and whether the family fails.
    side <- function(step) {
      moved <- into_box(replace(par, i, par[[i]] + step), box)
      chain <- member(moved)
      if (is.null(chain)) {
        return(c(0, 0, 1))
      }
      change <- matrix_cells(chain$matrix - point$member$matrix)
      at <- cbind(change$from, change$to)
      c(moved[[i]] - par[[i]], sum(point$gradient[at] * change$value), 0)
    }
    c(side(-step), side(step))
  }, numeric(6L))
  span <- sides[4L, ] - sides[1L, ]
  slope <- ifelse(span > 0, (sides[5L, ] - sides[2L, ]) / span, 0)
  point$held <- ifelse(slope > 0, sides[1L, ], sides[4L, ]) == 0
  point$slope <- ifelse(point$held, 0, slope * box$scale)
  point$at_edge <- any(sides[c(3L, 6L), ] > 0)
  point
}

# BFGS from `point` (list, with slopes), until three steps gain nothing.
descend <- function(point, visit, slopes, box) {
  inverse <- NULL
  gains <- rep(Inf, 3L)
  while (sum(gains) >= least_gain && point$value >= least_gain) {
    if (max(abs(point$slope)) < least_gain) break
    direction <- if (is.null(inverse)) {
      -0.1 * point$slope / max(abs(point$slope))
    } else {
      -drop(inverse %*% point$slope)
    }
    direction[point$held] <- 0
    # A long leap could land where a chance has saturated, and nothing changes.
    direction <- direction / max(1, abs(direction))
    reached <- line_search(point, direction, visit, slopes, box)
    if (is.null(reached)) break
    inverse <- if (identical(reached$held, point$held)) {
      update_inverse(
        inverse, (reached$par - point$par) / box$scale,
        reached$slope - point$slope
      )
    }
    gains <- c(gains[-1L], point$value - reached$value)
    point <- reached
  }
}

# A point along `direction` (numeric) at which the value has fallen enough and,
# if one is found, falls less steeply. NULL if none is lower.
line_search <- function(point, direction, visit, slopes, box) {
  steepness <- sum(point$slope * direction)
  ends <- c(0, Inf)
  size <- 1
  lowest <- NULL
  for (trial in seq_len(30L)) {
    if (-steepness * min(diff(ends), size) < least_gain / 10) break
    reached <- visit(point$par + size * direction * box$scale)
    if (is.null(reached) ||
      reached$value > point$value + 1e-4 * size * steepness) {
      ends[2L] <- size
    } else {
      lowest <- slopes(reached)
      if (sum(lowest$slope * direction) >= 0.7 * steepness) break
      ends[1L] <- size
    }
    size <- if (is.finite(ends[2L])) mean(ends) else 2 * size
  }
  lowest
}

# The BFGS update of `inverse` (matrix, or NULL at first), the inverse Hessian,
# after a `step` that made this `change` in the slopes (both numeric).
update_inverse <- function(inverse, step, change) {
  curvature <- sum(step * change)
  if (curvature <= 1e-12 * sqrt(sum(step^2) * sum(change^2))) {
    return(inverse)
  }
  inverse <- inverse %||% diag(curvature / sum(change^2), length(step))
  turn <- diag(length(step)) - outer(step, change) / curvature
  turn %*% inverse %*% t(turn) + outer(step, step) / curvature
}

# Moves each parameter of `point` (list) both ways, by several amounts. Gives
# whether each could move, and changed nothing.
probe <- function(point, visit, box) {
  vapply(seq_along(point$par), function(i) {
    steps <- c(-1, 1) %o% c(0.3, 0.03, 1e-4) * box$scale[i]
    changes <- unlist(lapply(steps, function(step) {
      reached <- visit(replace(point$par, i, point$par[[i]] + step))
      if (!identical(reached$par, point$par)) reached$value - point$value
    }))
    length(changes) > 0L && all(abs(changes) < least_gain)
  }, NA)
}

# An edge that involves several parameters stops each of them alone. The method
# of Nelder and Mead can follow it from `point` (list).
slide <- function(point, visit, box) {
  if (length(point$par) == 1L) {
    return(invisible())
  }
  origin <- point$par
  value_at <- function(shift) {
    visit(origin + shift * box$scale)$value %||% 2
  }
  stats::optim(0 * origin, value_at, control = list(reltol = least_gain))
}
