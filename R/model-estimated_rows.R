# What the analytics of an estimated chain rest on.

# The rule of thumb for the moves that a row needs, and fit_chain()'s default.
enough_moves <- 30

# `model` without any mark of being an estimate.
as_known <- function(model) {
  start <- model[["start"]]
  if (is_varying(model)) {
    chains <- lapply(model$chains, as_known)
    new_varying_chain(chains, model$keys, model[["fun"]], start, model$notes)
  } else if (is_continuous(model)) {
    new_continuous_chain(model$rates, start, model$notes)
  } else if (is_plain(model)) {
    new_chain(model$matrix, start, model$notes)
  } else {
    new_higher_order_chain(
      model$matrix, model$states, model$order, start, model$notes
    )
  }
}

# Sentences on the rows of `chain` (a model), other than those `unused`
# (labels), that the data say little or nothing about. `invented` is for those
# that can decide a result alone, and `thin` for the others. Each may be NULL.
doubtful_rows <- function(chain, unused = NULL) {
  flags <- chain[["flags"]]
  if (!is_plain(chain)) {
    return(if (!is.null(flags)) doubtful_states(chain, unused))
  }
  if (is.null(flags)) {
    return(list(invented = undocumented_rows(chain, unused)))
  }
  flags <- flags[!flags$state %in% unused, ]
  stays <- diagonal(chain$matrix)[match(flags$state, chain$states)] == 1
  unseen <- flags$n == 0
  stuck <- stays & !unseen & flags$n < enough_moves
  sentence <- function(chosen, before, after) {
    if (any(chosen)) paste0(before, list_labels(flags$state[chosen]), after)
  }
  list(
    invented = c(
      sentence(unseen & stays, "The data have no move out of ", paste(
        ". Such a row is invented: it was made absorbing, which decides the",
        "long run."
      )),
      sentence(unseen & !stays, "The data have no move out of ",
        ". Such a row is invented: it comes from the prior or the model alone."
      ),
      sentence(stuck, "The data show only a few stays in ", paste(
        ", and no way out. Such a row is estimated as absorbing, which decides",
        "the long run."
      ))
    ),
    thin = sentence(flags$flag == "seldom seen" & !unseen,
      "Few moves lie behind the estimated row of ", "."
    )
  )
}

# The same for a `fit` that varies, remembers or runs in continuous time.
doubtful_states <- function(fit, unused) {
  unseen <- setdiff(
    fit$states[state_totals(fit$counts) == 0], c(fit[["absorbing"]], unused)
  )
  seldom <- setdiff(fit$flags$state[fit$flags$flag == "seldom seen"], unused)
  list(
    invented = if (length(unseen) > 0L) {
      paste0(
        "The data have no move out of ", list_labels(unseen),
        ". Such a row is invented, and may decide the long run."
      )
    },
    thin = if (length(seldom) > 0L) {
      paste0(
        "Few moves lie behind the estimated row of ", list_labels(seldom), "."
      )
    }
  )
}

# The same for an estimate that has not kept its counts.
undocumented_rows <- function(chain, unused) {
  stays <- setdiff(chain$states[diagonal(chain$matrix) == 1], unused)
  if (length(stays) > 0L) {
    paste0(
      "The chain is an estimate, and never leaves ", list_labels(stays),
      ". Such a row may be invented for want of data, and decides the long run."
    )
  }
}

# `analyse(chain, ...)` (an export) for an estimated `chain`, with the doubts
# about its rows.
analyse_estimate <- function(chain, analyse, ...) {
  doubts <- raise_doubts(chain)
  with_doubts(analyse(as_known(chain), ...), doubts)
}

# Warns of the invented rows of `model`, if it is an estimate, and returns the
# sentences on them. The rows `unused` (labels) play no part. It is called
# first, since such rows may also be why a question is refused.
raise_doubts <- function(model, unused = NULL) {
  doubts <- if (is_estimate(model)) doubtful_rows(model, unused)
  invented <- paste(doubts$invented, collapse = " ")
  if (nzchar(invented)) {
    warn(c(
      "The result rests on rows that the data do not give.",
      "!" = "{invented}",
      i = "If a state truly cannot be left, name it in {.arg absorbing} in
           {.fn fit_chain}. Otherwise it needs more data."
    ), "invented_rows")
  }
  if (!is.null(doubts$thin)) inform("{doubts$thin} The result rests on it.")
  doubts$invented
}

# `value` (any result), carrying `doubts` (character or NULL) if it is a number.
with_doubts <- function(value, doubts) {
  if (length(doubts) == 0L || !is.numeric(value)) {
    return(value)
  }
  if (!inherits(value, "ergodic_estimate")) {
    value <- new_approximation(value, "exact for the estimated matrix")
  }
  structure(value, cautions = doubts)
}

# The cautions that a summary of `chain` (ergodic_chain) needs, if it is an
# estimate.
estimate_cautions <- function(chain) {
  if (!is_estimate(chain)) {
    return(NULL)
  }
  c(
    estimate_text(chain, paste(
      "Every figure and bound here is for the estimated matrix, and leaves out",
      "its sampling error. A move never seen may still be possible."
    )),
    unlist(doubtful_rows(chain), use.names = FALSE)
  )
}

# That `chain` is an estimate, and then `more` (string).
estimate_text <- function(chain, more) {
  moves <- sum(chain[["counts"]]$cells$n)
  paste0(
    "The chain is an estimate",
    if (moves > 0) paste(", from", count_of(moves, "move")), ". ", more
  )
}

seldom_reversible <- paste(
  "An estimate is seldom exactly reversible, even if the chain behind the data",
  "is, so that is no evidence against it."
)
