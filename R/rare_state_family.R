#' Chains that differ only in a rare state
#'
#' The family G of Wolfer and Kontorovich. It shows that every identity test
#' needs a length of order \eqn{\sqrt{d} / (\epsilon^2 \pi_*)}, where
#' \eqn{\pi_*} is the least stationary mass.
#'
#' There are `d` common states and one rare state, the last. From a common state
#' the chain moves to the rare one with chance `p`, and otherwise to a uniform
#' common state. Paths start by that same distribution. From the rare state the
#' reference moves to a uniform common state. The alternative pairs up the
#' common states, and gives the two of pair `a` the chances `(1 + 2 * eps *
#' signs[a]) / d` and `(1 - 2 * eps * signs[a]) / d`. Both give the rare state
#' the stationary mass `p / (1 + p)`. Only the moves out of it carry evidence.
#'
#' @param d Even whole number: how many common states there are.
#' @param p Number from 1e-100 to `1 / (2 * (d + 1))`.
#' @param eps Number from 1e-6 to 1/2: the total variation between the two rare
#'   rows. The paper's \eqn{\epsilon} is twice this.
#' @param signs Numeric vector of `d / 2` values, each 1 or -1. All are 1 by
#'   default.
#' @return An [ergodic_family], with the chains `reference` and `alternative`.
#' @references Wolfer, G. and Kontorovich, A. (2020). Minimax testing of
#'   identity to a reference ergodic Markov chain. *Proceedings of AISTATS*.
#'   arXiv:1902.00080.
#' @family lower bounds
#' @examples
#' family <- rare_state_family(d = 10, p = 0.04, eps = 0.15)
#' family
#' risk_bound(family, c(100, 500, 1000))
#' @export
rare_state_family <- function(d, p, eps, signs = NULL) {
  d <- check_multiple(d, 2, 2)
  parameters <- list(
    d = d, p = check_number(p, 1e-100, 1 / (2 * (d + 1))),
    eps = check_number(eps, 1e-6, 1 / 2)
  )
  check_dense_size(d + 1, "The family", copies = 4)
  signs <- check_signs(signs %||% rep(1, d / 2), d / 2, c(-1, 1), "pair")
  new_family("rare_state", parameters, signs,
    build = cpp_rare_state_chain, start = c(rep((1 - p) / d, d), p)
  )
}
