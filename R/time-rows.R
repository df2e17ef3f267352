# The one way from the rows of a long table, or of a chunk of one, to paths.

# The paths of rows that have `units` (from number_units()), a `clock` (from
# read_clock()) and state `codes` (integer). Gives the `codes` in order, and the
# `lengths` and `first` period of the units. Periods also give the number of
# `gaps` among the `pairs` of successive rows, the time at which each unit
# `began`, and the range of their `origins` (see time-kept.R). Visits give their
# `times` in order, and the range of their `intervals`.
lay_rows <- function(units, clock, codes) {
  if (!is.null(clock$every)) {
    lay_events(units, clock, codes)
  } else if (isTRUE(clock$moves)) {
    lay_moves(units, clock, codes)
  } else if (!is.null(clock$end)) {
    lay_spells(units, clock, codes)
  } else if (!is.null(clock$step)) {
    lay_periods(units, clock, codes)
  } else {
    lay_visits(units, clock, codes)
  }
}
