#' Chains that differ only where a slow path has not yet been
#'
#' The family H of Wolfer and Kontorovich. It shows that every identity test
#' needs a length of order `d` times the mixing time, which is here of order
#' `1 / eta`.
#'
#' The first `d / 3` states are hubs, and each has two leaves of its own. A hub
#' moves to some other hub with chance `eta`, to each of its leaves with chance
#' 1/8, and otherwise stays. A leaf returns with chance 1/8, and otherwise
#' stays. Paths start at a uniform hub. The alternative adds `eps * signs[i]` to
#' both moves between hub `i` and its first leaf, and takes as much from those
#' with its second. Both matrices are symmetric, so their stationary
#' distribution is uniform. A path holds no evidence until it meets an altered
#' hub.
#'
#' @param d Whole number of states: a multiple of 6, from 12.
#' @param eta Number from 1e-100 to below 1/48.
#' @param eps Number from 1e-6 to 1/16: the total variation between the
#'   altered rows. The paper's \eqn{\epsilon} is twice this.
#' @param signs Numeric vector of `d / 3` values, each 0, 1 or -1, and not all
#'   0: the paper's \eqn{\tau}. By default only the first hub is altered, which
#'   is the hardest case.
#' @inherit rare_state_family return references
#' @family lower bounds
#' @examples
#' family <- slow_mixing_family(d = 12, eta = 0.02, eps = 0.05)
#' mixing_time(family$reference)
#' lower_bound(family, delta = 0.05)
#' @export
slow_mixing_family <- function(d, eta, eps, signs = NULL) {
  d <- check_multiple(d, 6, 12)
  parameters <- list(
    d = d, eta = check_number(eta, 1e-100, 1 / 48, open = c(FALSE, TRUE)),
    eps = check_number(eps, 1e-6, 1 / 16)
  )
  check_dense_size(d, "The family", copies = 4)
  hubs <- d / 3
  signs <- check_signs(signs %||% c(1, numeric(hubs - 1)), hubs, -1:1, "hub")
  new_family("slow_mixing", parameters, signs,
    build = cpp_slow_mixing_chain,
    start = rep(c(1 / hubs, 0), c(hubs, 2 * hubs))
  )
}
