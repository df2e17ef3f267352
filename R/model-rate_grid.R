# Rates that a function gives, as constant on the cells of a grid in time.
#
# Each cell takes the rates of its middle. It is halved until they change so
# little across it that chances are right to about 1e-5. A jump is located to
# nine digits. Units whose keys lie on one line share its grid, so the function
# is called for each cell, and not for each unit.

# A cell is fine enough if its change of rates times its length is under the
# first, or its relative change is under the second.
grid_tolerance <- c(absolute = 1e-4, relative = 5e-3)

# A line begins with at least this many cells, so that no season is passed over.
least_cells <- 16

# With no more intervals than this, their own ends are on the grid.
few_intervals <- 200

# cut_intervals() where `rates_at` (function) gives the rates at one row of
# keys, or NULL. They may jump at `breaks` (numeric or NULL): values of the key
# "time" if that runs, and else of the first running key.
follow_rates <- function(keys, spans, speeds, breaks, rates_at) {
  lead <- c(intersect("time", names(speeds)), names(speeds))[1L]
  speed <- speeds[[lead]]
  begins <- as.double(keys[[lead]])
  origins <- advance_keys(keys, speeds, -begins / speed)
  origins[names(speeds)] <- lapply(origins[names(speeds)], round, 6L)
  lines <- split(seq_along(spans), key_ranks(origins))
  cuts <- grids <- vector("list", length(lines))
  for (i in cli::cli_progress_along(lines, "Following the rates")) {
    at <- lines[[i]]
    key <- take_rows(keys, at[1L])
    ends <- c(begins[at], begins[at] + speed * spans[at])
    grids[[i]] <- rate_grid(ends, breaks, speed, function(x) {
      rates_at(advance_keys(key, speeds, (x - begins[at[1L]]) / speed))
    })
    cuts[[i]] <- crossings(begins[at], spans[at], speed, grids[[i]])
    cuts[[i]]$interval <- at[cuts[[i]]$interval]
  }
  pieces <- cut_pieces(keys, spans, speeds, cuts)
  line <- rep.int(seq_along(lines), lengths(lines))[order(unlist(lines))]
  middles <- shifts <- as.double(pieces$keys[[lead]])
  by_line <- split(seq_along(middles), line[pieces$interval])
  for (i in seq_along(grids)) {
    grid <- grids[[i]]
    cell <- findInterval(middles[by_line[[i]]], grid, all.inside = TRUE)
    shifts[by_line[[i]]] <- (grid[cell] + grid[cell + 1L]) / 2 -
      middles[by_line[[i]]]
  }
  # An instant, as of a dated entry, keeps the rates of its own time.
  shifts[pieces$lag == 0] <- 0
  pieces$keys <- advance_keys(pieces$keys, speeds, shifts / speed)
  pieces$keys[names(speeds)] <- lapply(pieces$keys[names(speeds)], round, 10L)
  pieces
}

# The rising ends of the cells that cover `ends` (numeric) of a key that rises
# at `speed`, where `rates_at` (function of the key) may jump at `breaks`.
rate_grid <- function(ends, breaks, speed, rates_at) {
  span <- range(ends)
  if (diff(span) == 0) {
    return(span + 0:1)
  }
  width <- 2^floor(log2(diff(span) / least_cells))
  knots <- c(
    span, if (length(ends) <= 2 * few_intervals) ends, breaks,
    width * (floor(span[1L] / width):ceiling(span[2L] / width))
  )
  knots <- sort(
    unique(signif(knots[knots >= span[1L] & knots <= span[2L]], 13L))
  )
  least <- 1e-9 * max(diff(span), 1e-2 * max(abs(span)))
  halve <- function(left, right, at_left, at_right) {
    middle <- (left + right) / 2
    at_middle <- rates_at(middle)
    if (right - left < 4 * least ||
      is_fine_cell(at_left, at_middle, at_right, (right - left) / speed)) {
      return(NULL)
    }
    c(
      halve(left, middle, at_left, at_middle), middle,
      halve(middle, right, at_middle, at_right)
    )
  }
  inner <- Map(function(left, right) {
    # Just inside the cell, since the function may jump at its ends.
    inset <- min(least, (right - left) / 4)
    halve(left, right, rates_at(left + inset), rates_at(right - inset))
  }, knots[-length(knots)], knots[-1L])
  sort(c(knots, unlist(inner)))
}

# May a cell that lasts for `lag` (number) take the rates of its `middle`, given
# those at its `left` and `right` (matrices, or NULL where there are none)?
is_fine_cell <- function(left, middle, right, lag) {
  if (is.null(left) || is.null(middle) || is.null(right)) {
    return(is.null(middle))
  }
  halves <- c(max(abs(middle - left)), max(abs(right - middle)))
  change <- sum(halves)
  # A change that is all in one half is a jump, which is worth locating.
  if (min(halves) < 0.01 * change) {
    return(change * lag < 1e-9)
  }
  change * lag < grid_tolerance[["absolute"]] ||
    all(abs(right - left) + abs(left + right - 2 * middle) <=
      grid_tolerance[["relative"]] * abs(middle))
}
