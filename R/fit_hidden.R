#' Fit a hidden chain or a mixture
#'
#' `fit_hidden()` fits a [hidden_chain()], and `fit_mixture()` a
#' [chain_mixture()], by maximum likelihood. Both take visits, dated deaths,
#' gaps, censored states, weights and covariates, as [fit_chain()] does.
#'
#' @section The search:
#' These likelihoods have several peaks. So the fit climbs from several starts,
#' and says how many reached the best. It warns if only one did. The starts are
#' random: use [set.seed()]. Those of a mixture come from sorting the paths into
#' classes by simulated annealing. A fit of misclassification stops once three
#' starts agree, if those are most. With over 50,000 rows, the starts are tried
#' on a part of the paths.
#'
#' Classes are ordered by their shares. Hidden states are ordered by the mean
#' position of the state that they show, unless `emission` names them.
#'
#' @section What the data can identify:
#' The fit warns of estimates along which the likelihood is flat, and gives them
#' no interval. Paths of two states, for one, cannot tell a mixture from its
#' average chain. A model with over 200 parameters is checked only when its
#' errors are asked for.
#'
#' To choose the number of classes or states, compare
#' [BIC()][fit_chain-compare], and see whether [fit_test()] finds anything left.
#' The likelihood of a hidden chain includes each first record, unless
#' `true_start`, and so is not comparable with that of a plain fit.
#'
#' @param x Paths: anything that [trajectories()] takes.
#' @param emission A whole number of hidden states, each of which can show any
#'   recorded one. Or a logical matrix of which hidden state (row) can be
#'   recorded as which (column). If it is square, and its rows have no other
#'   names, it is of misclassification, and each state can also be recorded
#'   truly.
#' @param ... Arguments of [fit_chain()], other than `order`, `by`, `prior`,
#'   `reversible` and `connected`. For a hidden chain, `allowed`, `absorbing`,
#'   `formula` and `effects` are about the hidden states. Each class of a
#'   mixture has its own effects.
#' @inheritParams hidden_chain
#' @param starts Whole number: the most starts to try.
#' @param k Whole numbers: how many chains. Of several, the best by BIC is
#'   given.
#' @param stayers Logical: add a class that never moves?
#' @param membership One-sided formula. The log odds of each class against the
#'   largest are linear in its terms, taken at each unit's first row.
#' @return The model, which is also a fit: see [fit_chain-methods] and
#'   [fit_chain-tidy]. A hidden chain has the fields `chain`, `emission` and
#'   `initial`. A mixture has `chains` and `shares`, with any stayers among
#'   them, and for several `k` their `selection`. `search` has the starts that
#'   were `tried`, and that `reached` the maximum.
#' @references Jackson, C. H., Sharples, L. D., Thompson, S. G., Duffy, S. W.
#' and
#'   Couto, E. (2003). Multistate Markov models for disease progression with
#'   classification error. *The Statistician* 52, 193-209.
#'   \doi{10.1111/1467-9884.00351}
#'
#'   Frydman, H. (1984). Maximum likelihood estimation in the mover-stayer
#'   model. *Journal of the American Statistical Association* 79, 632-638.
#'   \doi{10.1080/01621459.1984.10478090}
#' @seealso [hidden_states()], and `vignette("hidden-states")`.
#' @examples
#' set.seed(1)
#' fit_hidden(alofi_rain$rain, 2)
#'
#' movers <- markov_chain(rbind(c(0.6, 0.4), c(0.4, 0.6)), c("town", "country"))
#' stayers <- markov_chain(diag(2), c("town", "country"))
#' people <- chain_mixture(list(movers, stayers), c(0.7, 0.3))
#' paths <- simulate(people, 300, length = 6, start = c(0.5, 0.5))
#' fit_mixture(paths, 1, stayers = TRUE)
#' @export
fit_hidden <- function(x, emission, ..., true_start = FALSE, starts = 10) {
  check_given(x)
  check_given(emission)
  starts <- check_whole(starts, 1, 1e4)
  request <- latent_request(x, list(...), hidden = TRUE)
  states <- request$sample$counts$states
  shows <- possible_emissions(emission, states)
  check_true_start(true_start, shows)
  hidden <- rownames(shows)
  misclassified <- identical(hidden, states)
  spec <- hidden_spec(request, hidden, misclassified)
  spec$latent <- list(name = "fit_hidden", arguments = list(
    emission = emission, true_start = true_start, starts = starts
  ))
  make <- start_maker(request, hidden, spec$allowed)
  moves <- sample_moves(request)
  initial <- stats::setNames(rep(1 / length(hidden), length(hidden)), hidden)
  models <- lapply(seq_len(starts), function(start) {
    if (misclassified) {
      spread <- 0.7 * (start > 1L)
      weights <- moves + 0.5
      shows <- shows * (0.1 + 0.9 * diag(length(states)))
    } else {
      spread <- 0.7
      weights <- 0.1 / length(hidden) + diag(0.9, length(hidden))
      shows <- times_factor(shows, colSums(moves) + 1)
    }
    new_hidden_chain(
      make(jittered(weights, spread)), proportions(jittered(shows, spread), 1L),
      if (!true_start) initial
    )
  })
  unordered <- !is.matrix(emission) &&
    is.null(c(request$allowed, request$absorbing, spec[["effects"]]))
  fit_parametric(models, request, spec,
    tidy = if (unordered) ordered_hidden else identity,
    enough = if (misclassified) 3L else Inf
  )
}

# The user's `emission` as a matrix of 0 and 1, with a column for each of the
# recorded `states` (character).
possible_emissions <- function(emission, states) {
  if (is.null(dim(emission))) {
    size <- check_whole(emission, 1, 1000, arg = "emission")
    return(matrix(
      1, size, length(states),
      dimnames = list(paste0("H", seq_len(size)), states)
    ))
  }
  shows <- as.matrix(entry_table(emission, "emission"))
  shows <- shows[
    , state_order(colnames(shows), ncol(shows), states, "emission"),
    drop = FALSE
  ]
  hidden <- rownames(shows) %||% if (nrow(shows) == ncol(shows)) {
    colnames(emission) %||% states
  } else {
    paste0("H", seq_len(nrow(shows)))
  }
  dimnames(shows) <- list(check_labels(hidden, "emission"), states)
  if (setequal(hidden, states)) {
    shows <- pmax(shows[states, ], diag(length(states)))
  }
  if (!all(shows %in% 0:1, rowSums(shows) > 0, colSums(shows) > 0)) {
    abort(
      "{.arg emission} must be logical, with a {.code TRUE} in each row and each
       column.", "entries"
    )
  }
  shows
}

# The spec of `request`, with its `allowed` and `absorbing` on the `hidden`
# states (character). If they are `misclassified` (logical), those that the data
# never leave are absorbing, unless something else is said.
hidden_spec <- function(request, hidden, misclassified) {
  spec <- request$spec
  absorbing <- request$absorbing %||%
    if (misclassified && is.null(request$allowed)) unleft_states(request)
  fixed <- if (length(absorbing) > 0L) {
    match_states(absorbing, hidden, "absorbing", "the hidden chain")
  }
  size <- length(hidden)
  spec$allowed <- allowed_moves(
    request$allowed %||% matrix(TRUE, size, size), hidden, fixed, spec
  )
  spec["absorbing"] <- list(
    intersect(hidden[fixed], request$sample$counts$states)
  )
  spec
}

# The hidden `model` with its states in the order of the mean position of what
# they show. All its moves are free, and have the same effects.
ordered_hidden <- function(model) {
  order <- order(model$emission %*% seq_along(model$states))
  chain <- model$chain
  if (traits(chain)$regression) {
    place <- order(order)
    cells <- lapply(chain$moves[c("from", "to")], \(at) place[at])
    chain$map <- chain$map[, order(cells$from, cells$to), drop = FALSE]
  } else {
    field <- if (traits(chain)$continuous) "rates" else "matrix"
    chain[[field]][] <- chain[[field]][order, order]
  }
  emission <- replace(model$emission, TRUE, model$emission[order, ])
  new_hidden_chain(
    chain, emission, replace(model$initial, TRUE, model$initial[order])
  )
}
