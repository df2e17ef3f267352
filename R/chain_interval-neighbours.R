# The known models around a fit: random ones, and one for each rare move.

# For `fit` (with counts): `draw()` gives a random model, and `probe(i)` the
# estimate with one rare move at its limit at `level` (number). There are at
# most `most` (number) such moves, and `seen` says of each whether it was. Paths
# stop at `target` (positions), and moves into it come first. Only the `members`
# (positions) of a varying fit change. There may be `cautions`.
fit_neighbours <- function(fit, level, most, target = NULL, members = NULL) {
  known <- as_known(fit)
  fixed <- union(fixed_states(fit), target)
  members <- unique(members %||% seq_along(model_members(fit)))
  sources <- lapply(model_members(fit)[members], function(member) {
    if (is_continuous(member)) {
      rate_source(member, level)
    } else {
      row_source(member, level, fixed, most)
    }
  })
  with_chains <- function(at, chains) {
    if (!is_varying(known)) {
      return(replace(chains[[1L]], "start", list(known$start)))
    }
    replace(known, "chains", list(replace(known$chains, members[at], chains)))
  }
  moves <- data.table::rbindlist(
    lapply(sources, `[[`, "moves"),
    idcol = "source"
  )
  tried <- seq_len(nrow(moves))
  if (length(tried) > most) {
    tried <- order(!moves$to %in% fixed, moves$seen, stats::runif(tried))
    tried <- tried[seq_len(most)]
  }
  n_units <- max(0, unlist(lapply(sources, `[[`, "last_unit")))
  list(
    draw = function() {
      # A unit may have moves in several groups, which ties their estimates.
      shares <- stats::rexp(n_units)
      with_chains(TRUE, lapply(sources, \(source) source$draw(shares)))
    },
    probe = function(i) {
      at <- tried[i]
      source <- moves$source[at]
      with_chains(source, list(
        sources[[source]]$probe(moves$from[at], moves$to[at], moves$value[at])
      ))
    },
    seen = moves$seen[tried],
    cautions = c(
      if (nrow(moves) > most) {
        paste0(
          "Only ", format_count(most), " of the rare and unseen moves were ",
          "tried. Raise `draws` for more, or rule some out with `allowed`."
        )
      },
      neighbour_cautions(fit, fixed)
    )
  )
}

# The positions of the states whose rows no neighbour of `fit` changes: those
# that are said to be absorbing, or else that were made so for want of any move.
fixed_states <- function(fit) {
  if (!inherits(fit, "ergodic_fit")) {
    return(unname(which(is.na(fit[["n"]]))))
  }
  stated <- fit_spec(fit)$absorbing %||% fit[["absorbing"]]
  if (!is.null(stated)) {
    return(match(stated, fit$states))
  }
  intersect(which(state_totals(fit$counts) == 0), absorbing_states(fit))
}

# What else to know of the intervals of `fit`, with those `fixed` states.
neighbour_cautions <- function(fit, fixed) {
  open <- fit$states[setdiff(absorbing_states(fit), fixed)]
  status <- unlist(lapply(model_members(fit), \(x) x[["parameters"]]$status))
  c(
    if (length(open) > 0L && length(fit$states) > 1L) {
      paste0(
        "The data never leave ", list_labels(open), ", and the intervals ",
        "allow for a way out. If there is none, say so with `absorbing`."
      )
    },
    if (any(status %in% c("unidentified", "infinite")) ||
      isFALSE(fit[["converged"]])) {
      "The fit has not settled all its values, so do not trust these intervals."
    },
    if (!is.null(fit[["counts"]][["lag"]])) {
      "The pairs overlap, so their counts were divided by the lag."
    }
  )
}
