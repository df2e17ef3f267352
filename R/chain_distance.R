#' Distances between two chains on the same states
#'
#' Compares two transition matrices, whatever their starts.
#'
#' * `"tv"` is the total variation of the worst row: half its l1 distance. It is
#'   the distance in which [minimax_test()] and [equivalence_test()] are stated.
#' * `"hellinger"` is the Hellinger distance \eqn{H} of the worst row, where
#'   \eqn{H^2 = 1 - \sum_j \sqrt{p_j q_j}}.
#' * `"kazakos"` is 1 minus the spectral radius of the matrix with entries
#'   \eqn{\sqrt{p_{ij} q_{ij}}}. That radius is the rate at which long paths of
#'   the two chains cease to overlap, from the start where they are hardest to
#'   tell apart. It is not a metric: chains that agree on one closed class, such
#'   as an absorbing state, are at distance zero.
#'
#' Kazakos's distance is found by inverse iteration without subtraction, so even
#' tiny values keep their relative accuracy. It is an error if its bounds do
#' not meet to six digits. All three keep sparse chains sparse.
#'
#' @param x,y Chains, or anything that [markov_chain()] takes. States are
#'   matched by label.
#' @param method String: `"tv"`, `"hellinger"` or `"kazakos"`.
#' @return A number from 0 to 1.
#' @references Kazakos, D. (1978). The Bhattacharyya distance and detection
#'   between Markov chains. *IEEE Transactions on Information Theory*, 24,
#'   747-754. \doi{10.1109/TIT.1978.1055967}
#' @seealso [bisimulation_distance()] for different states, or for data;
#'   [distance_matrix()] for many chains.
#' @examples
#' coin <- matrix(0.5, 2, 2)
#' sticky <- rbind(c(0.9, 0.1), c(0.1, 0.9))
#' chain_distance(coin, sticky)
#' chain_distance(coin, sticky, "kazakos")
#' @export
chain_distance <- function(x, y, method = c("tv", "hellinger", "kazakos")) {
  check_given(x)
  check_given(y)
  method <- check_choice(method, row_methods)
  matrices <- aligned_matrices(list(x = x, y = y))
  row_distance(matrices$x, matrices$y, method)
}

row_methods <- c("tv", "hellinger", "kazakos")

# The matrices of `chains` (list, named by argument), in the first one's order
# of states.
aligned_matrices <- function(chains) {
  chains <- Map(function(chain, arg) {
    if (holds_data(chain)) {
      abort(c(
        "{.arg {arg}} must be a chain.",
        x = "It is {describe(chain)}.",
        i = "For data, estimate a chain with {.fn fit_chain} first."
      ))
    }
    as_chain(chain, arg)
  }, chains, names(chains))
  states <- chains[[1L]]$states
  Map(function(chain, arg) {
    if (!setequal(states, chain$states)) {
      abort(c(
        "{.arg {names(chains)[1L]}} and {.arg {arg}} must have the same
         states.",
        x = "Only one of them has {list_labels(c(
             setdiff(states, chain$states), setdiff(chain$states, states)))}.",
        i = "{.fn bisimulation_distance} compares chains on different states."
      ), "states")
    }
    order <- match(states, chain$states)
    if (is.unsorted(order)) chain$matrix[order, order] else chain$matrix
  }, chains, names(chains))
}

# The distance `method` (string) between `p` and `q` (aligned matrices).
row_distance <- function(p, q, method) {
  check_matrix_memory(if (count_entries(p) > count_entries(q)) p else q,
    "This distance", c(tv = 10, hellinger = 60, kazakos = 70)[[method]]
  )
  if (method == "kazakos") {
    return(kazakos_distance(p, q))
  }
  if (is_sparse(p) != is_sparse(q)) {
    p <- convert_matrix(p, TRUE)
    q <- convert_matrix(q, TRUE)
  }
  if (method == "tv") {
    return(min(max(row_sums(abs(p - q))) / 2, 1))
  }
  cells <- matrix_cells(p + q)
  at <- cbind(cells$from, cells$to)
  # Subtracting the roots themselves would lose the digits of a small gap.
  gaps <- (p[at] - q[at]) / (sqrt(p[at]) + sqrt(q[at]))
  sqrt(min(max(rowsum(gaps^2, cells$from)) / 2, 1))
}

# The middle of the core's bounds, unless they are far apart.
kazakos_distance <- function(p, q) {
  bounds <- core(cpp_kazakos_distance(p, q, new_solver("Iterating")))
  if (bounds[2L] - bounds[1L] > 1e-6 * bounds[2L]) {
    abort(
      "Kazakos's distance could only be placed between
       {format_number(bounds[1L], 8L)} and {format_number(bounds[2L], 8L)}.",
      "convergence"
    )
  }
  mean(bounds)
}
