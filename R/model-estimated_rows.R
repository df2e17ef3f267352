# What the analytics of an estimated chain rest on.

# The rule of thumb for the moves that a row needs, and fit_chain()'s default.
enough_moves <- 30

# `chain` (ergodic_chain) without any mark of being an estimate.
as_known <- function(chain) {
  new_chain(chain$matrix, chain$start, chain$notes)
}

# Sentences on the rows of `chain` (ergodic_chain), other than those `unused`
# (labels), that the data say little or nothing about. `invented` is for those
# that can decide a result alone, and `thin` for the others. Each may be NULL.
doubtful_rows <- function(chain, unused = NULL) {
  flags <- chain[["flags"]]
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

# `analyse(chain, ...)` (an export) for an estimated `chain`, whose rows
# `unused` (labels) play no part. Invented rows bring a warning first, since
# they may also be why the question is refused, and a number then carries it.
analyse_estimate <- function(chain, analyse, ..., unused = NULL) {
  doubts <- doubtful_rows(chain, unused)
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
  value <- analyse(as_known(chain), ...)
  if (!nzchar(invented) || !is.numeric(value)) {
    return(value)
  }
  if (!inherits(value, "ergodic_estimate")) {
    value <- new_approximation(value, "exact for the estimated matrix")
  }
  structure(value, cautions = doubts$invented)
}

# The cautions that a summary of `chain` (ergodic_chain) needs, if it is an
# estimate.
estimate_cautions <- function(chain) {
  if (!is_estimate(chain)) {
    return(NULL)
  }
  moves <- sum(chain[["counts"]]$cells$n)
  c(
    paste0(
      "The chain is an estimate",
      if (moves > 0) paste(", from", count_of(moves, "move")),
      ". Every figure and bound here is for the estimated matrix, and leaves ",
      "out its sampling error. A move never seen may still be possible."
    ),
    unlist(doubtful_rows(chain), use.names = FALSE)
  )
}

seldom_reversible <- paste(
  "An estimate is seldom exactly reversible, even if the chain behind the data",
  "is, so that is no evidence against it."
)
