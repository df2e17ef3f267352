# The one way to draw from an estimate: known models that the data could well
# have come from. Intervals, bands and tests against an estimate all use it.

# Does `model` know its error, if it has any?
knows_error <- function(model) {
  if (!is_estimate(model) || is_fit(model)) {
    return(TRUE)
  }
  if (!is.null(model[["derived"]])) {
    return(knows_error(model$derived$source))
  }
  if (!is.null(traits(model)$by) && lists_members(model) &&
    !isTRUE(model[["estimated"]])) {
    return(all(vapply(model_members(model), knows_error, NA)))
  }
  !is.null(model[["n"]] %||% model[["covariance"]])
}

# Refuses `model` (the argument `arg`) if it is an estimate of unknown error.
check_knows_error <- function(model, arg) {
  if (!knows_error(model)) {
    abort(c(
      "{.arg {arg}} is an estimate, and does not say how much data it rests
       on.",
      x = "Taken as known, it would be rejected far too often.",
      i = "Give its row totals, as in {.code markov_chain(x, n = )}, or use
           {.fn fit_chain}.",
      i = "To take its matrix as known on purpose, give
           {.code as.matrix({arg})}."
    ), "estimate")
  }
}

# The known models around `model`, which knows its error:
# - `draw()` gives a random one, and `centre` is the estimate itself;
# - `probe(i)` gives the estimate with one rare move at its confidence limit.
#   That move goes `to[i]` a state, and was `seen[i]` or not;
# - `cautions`, and `notes` on the spread that the draws allow for;
# - `normal` is TRUE if the estimate is about normal, as a regression's is.
# `wanted` (list) has the `level` of those limits, the `most` moves to probe,
# the `target` states (positions) at which paths stop, and the `members`
# (positions) that matter. With `unseen`, draws and centre give some chance to
# the moves that the data lack, as a test against other data needs.
model_draws <- function(model, wanted = list(unseen = TRUE)) {
  wanted <- utils::modifyList(
    list(level = 0.95, most = 0, unseen = FALSE), wanted
  )
  derived <- model[["derived"]]
  if (!is.null(derived)) {
    return(derived_draws(derived, replace(wanted, "members", list(NULL))))
  }
  known <- as_known(model)
  if (!is_estimate(model)) {
    return(list(draw = function(noise) known, centre = known))
  }
  members <- model_members(model)
  used <- unique(wanted$members %||% seq_along(members))
  error <- NULL
  if (!is_fit(model) && !identical(members, list(model))) {
    wanted$members <- NULL
    sources <- lapply(members[used], model_draws, wanted)
  } else {
    error <- estimate_error(model)
    wanted$fixed <- union(fixed_states(model, wanted$unseen), wanted$target)
    wanted$df <- error$df
    sources <- Map(neighbours, members[used], error$bases[used], list(wanted))
  }
  joined_draws(
    sources, known, used, error, wanted, error_cautions(model, wanted)
  )
}

# model_draws() of a model that was `derived`, as in derived_from().
derived_draws <- function(derived, wanted) {
  around <- model_draws(derived$source, wanted)
  convert <- function(model) {
    suppressMessages(do.call(derived$by, c(list(model), derived$arguments)))
  }
  replace(around, c("draw", "centre", "probe"), list(
    function(noise) convert(around$draw()), convert(around$centre),
    function(i) convert(around$probe(i))
  ))
}

# model_draws() from the `sources` (list, each as from neighbours()) of the
# `used` members (positions) of the `known` model, which share any `error`.
joined_draws <- function(sources, known, used, error, wanted, cautions) {
  members <- model_members(known)
  build <- function(at, own) {
    with_members(known, replace(members, used[at], own))
  }
  field <- function(name) unlist(lapply(sources, `[[`, name))
  source <- rep.int(seq_along(sources), lengths(lapply(sources, `[[`, "to")))
  to <- field("to")
  seen <- as.logical(field("seen"))
  tried <- seq_along(to)
  if (length(tried) > wanted$most) {
    tried <- order(!to %in% wanted$fixed, seen, stats::runif(tried))
    tried <- tried[seq_len(wanted$most)]
    cautions <- c(cautions, paste0(
      "Only ", format_count(wanted$most), " of the rare and unseen moves were ",
      "tried. Raise `draws` for more, or rule some out with `allowed`."
    ))
  }
  owner <- rep.int(seq_along(error$bases), basis_sizes(error$bases))
  list(
    draw = function(noise) {
      noise <- excess_noise(error)
      build(TRUE, Map(function(own, member) {
        own$draw(if (!is.null(noise)) noise[owner == member])
      }, sources, used))
    },
    centre = build(TRUE, lapply(sources, `[[`, "centre")),
    probe = function(i) {
      at <- source[tried[i]]
      build(at, list(sources[[at]]$probe(tried[i] - match(at, source) + 1L)))
    },
    to = to[tried], seen = seen[tried], normal = field("normal"),
    cautions = unique(c(cautions, field("cautions"))),
    notes = unique(c(error$text, field("notes")))
  )
}

# One draw of the excess of `error`, or NULL. A spread that few clusters show is
# itself uncertain, which gives Student's distribution.
excess_noise <- function(error) {
  Reduce(`+`, lapply(error$excess, function(excess) {
    drop(stats::rnorm(nrow(excess$root)) %*% excess$root) *
      sqrt(excess$df / stats::rchisq(1L, excess$df))
  }))
}

# The positions of the states whose rows no neighbour of `model` changes: those
# that are said to be absorbing, or else that were made so for want of any move.
# With `all` (logical), every state that it never leaves.
fixed_states <- function(model, all = FALSE) {
  if (all) {
    return(absorbing_states(model))
  }
  if (!is_fit(model)) {
    return(unname(which(is.na(model[["n"]]))))
  }
  if (!is.null(model$spec$absorbing)) {
    return(match(model$spec$absorbing, model$states))
  }
  intersect(which(state_totals(model$counts) == 0), absorbing_states(model))
}

# What else to know of the intervals of `model`, under `wanted`.
error_cautions <- function(model, wanted) {
  open <- model$states[setdiff(absorbing_states(model), wanted$fixed)]
  status <- unlist(lapply(model_members(model), \(x) x[["parameters"]]$status))
  c(
    if (is_fit(model) && is.null(model[["df"]]) && length(open) > 0L &&
      length(model$states) > 1L) {
      paste0(
        "The data never leave ", list_labels(open), ", and the intervals ",
        "allow for a way out. If there is none, say so with `absorbing`."
      )
    },
    if (any(status %in% c("unidentified", "infinite")) ||
      isFALSE(model[["converged"]])) {
      "The fit has not settled all its values, so do not trust these intervals."
    },
    if (traits(model)$lag > 1) {
      "The pairs overlap, so their counts were divided by the lag."
    }
  )
}
