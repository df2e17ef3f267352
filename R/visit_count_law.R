#' How often a path visits the rare state
#'
#' Among \eqn{m} states of a path from [rare_state_family()], the rare one
#' occurs \eqn{v} times with probability
#' \deqn{p^v (1 - p)^{m - 2v} \left[ {m - v \choose v} +
#'   (1 - p) {m - v \choose v - 1} \right],}{
#'   p^v (1 - p)^(m - 2v) [choose(m - v, v) + (1 - p) choose(m - v, v - 1)],}
#' whatever the signs are. The two terms count the paths that end in a common
#' state and in the rare one, which is never visited twice in a row.
#'
#' @param family The result of [rare_state_family()].
#' @param length Whole number: the length of the path, which counts states.
#' @return The probabilities of 0, 1, ..., `(length + 1) %/% 2` visits, named by
#'   the count. Those under about 1e-305 are given as 0.
#' @family lower bounds
#' @examples
#' visit_count_law(rare_state_family(d = 4, p = 0.05, eps = 0.1), length = 10)
#' @export
visit_count_law <- function(family, length) {
  check_family(family, "rare_state_family")
  length <- check_whole(length, 0, 2^53)
  check_memory(8 * length, "Counting the visits of so long a path",
    instead = "`risk_bound()` takes any length."
  )
  chances <- core(cpp_visit_count_law(family, length))
  stats::setNames(chances, seq_along(chances) - 1L)
}
