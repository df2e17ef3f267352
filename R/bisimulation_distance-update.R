#' @rdname update.ergodic_somcot
#' @param replicates Whole number: the bootstrap replicates for the interval. By
#'   default, as in the last call.
#' @export
update.ergodic_bisimulation <- function(object, x = NULL, y = NULL, ...,
                                        n = NULL, new_path = FALSE,
                                        gamma = NULL, start = NULL,
                                        replicates = NULL,
                                        threads =
                                          getOption("ergodic.threads", 2L)) {
  check_no_dots(...)
  stream <- check_stream(
    check_distance(object), "bisimulation_distance", function(stream, ...) {
      is_fraction(stream$settings$level) &&
        rlang::is_bool(stream$settings$gradient)
    }
  )
  settings <- stream$settings
  settings$replicates <- check_whole(
    replicates %||% settings$replicates, 0, 1e7, "replicates"
  )
  check_same_gamma(gamma, object$gamma, "{.arg gamma}")
  opened <- extend_sides(
    stream[c("x", "y")], list(x = x, y = y), split_starts(start), n,
    list(gamma = object$gamma, steps = "auto", new_path = check_flag(new_path))
  )
  sides <- lapply(opened, `[[`, "side")
  compare_sides(sides, object$cost, object$gamma, settings, threads)
}
