# What the times of a file mean depends on all of them: one fraction makes them
# irregular, one 13th settles the order of day and month, and a log of events
# runs to its latest date. So the times of each chunk are read together with
# "witnesses": enough of the earlier times to give the same reading as all did.

# The witnesses are a sample of this many distinct times, if that is enough.
# Reading so few again costs little beside reading a chunk.
usual_witnesses <- 1000L

# read_clock() for the `time` (vector or NULL) of a chunk. `times` (environment)
# holds the user's `timing`, the `witnesses`, the two `extremes`, their
# `reading`, and the `latest` date. If this chunk alters the reading, `changed`
# is set: the earlier chunks must be counted again. While the times are
# ambiguous, `doubt` is that error.
chunk_clock <- function(times, time) {
  if (is.null(time)) {
    return(list())
  }
  read <- function(time) {
    tryCatch(read_clock(time, times$timing), ergodic_error_ambiguous = identity)
  }
  reading <- function(clock) {
    list(class(clock), class(clock$dates), clock$step, clock$notes, clock$last)
  }
  numbered <- core(cpp_number_values(list(time)))
  known <- c(time[numbered$position], times$witnesses, times$extremes)
  clock <- read(known)
  times$doubt <- if (inherits(clock, "error")) clock
  times$latest <- clock$dates[which.max(clock$time)]
  times$extremes <- known[c(which.max(clock$time), which.min(clock$time))]
  is_new <- !identical(reading(clock), times$reading)
  if (is_new && !is.null(times$reading)) times$changed <- TRUE
  times$reading <- reading(clock)
  if (is_new || length(times$witnesses) < usual_witnesses) {
    known <- unique(c(times$extremes, known))
    few <- unique(known[seq(1L, length(known), length.out = usual_witnesses)])
    enough <- identical(few, known) ||
      identical(reading(read(few)), times$reading)
    times$witnesses <- if (enough) few else known
  }
  clock$shown <- time
  # Whole numbers that are not dates are their own times, and need no copy.
  as_they_are <- is.integer(time) && isFALSE(clock$dated)
  clock$time <- if (as_they_are) time else clock$time[numbered$codes]
  clock$dates <- clock$dates[numbered$codes]
  clock
}
