# What data reveal about the way that they were recorded. A "doubt" is a
# sentence for level_verdict(): a reason why the level is not guaranteed.

# The most often that each sign may show in data that were recorded soundly. A
# false sign costs only the word "guaranteed".
sign_risk <- 0.005

# `paths` (trajectories) as the core takes them.
core_paths <- function(paths) {
  list(
    n_states = length(paths$states), codes = paths$codes,
    lengths = paths$lengths
  )
}

# Readies `paths` (trajectories) to be rearranged as a chain of `order`
# (number). `group` (factor or NULL) divides them into groups that may have been
# followed differently. Gives the `paths`, and `doubts`.
screen_paths <- function(paths, order = 1, group = NULL) {
  n_paths <- length(paths$lengths)
  doubts <- copy_doubts(paths, order)
  if (n_paths < 2L) {
    return(list(paths = paths, doubts = doubts))
  }
  group <- group %||% factor(integer(n_paths))
  # Independent draws have no history by which to keep an exit at the end.
  endings <- core(cpp_endings(
    core_paths(paths), as.integer(group), nlevels(group), paths$first,
    order == 0, sign_risk
  ))
  list(
    paths = if (endings$evenly) paths else stop_at_exits(paths, endings$exits),
    doubts = c(doubts, if (!is.na(endings$breaking)) {
      paste0(
        "Paths end or break off in ", quoted(paths$states[endings$breaking]),
        " more often than in other states, so how long they were recorded ",
        "depends on what they did."
      )
    })
  )
}

# `paths` (trajectories) with each ending on its arrival in one of the `exits`
# (logical by state). Where lengths differ, some paths may have been stopped
# there, others padded and others logged twice. The stays add nothing to any
# table's statistic, and without them all three are alike.
stop_at_exits <- function(paths, exits) {
  at <- which(exits[paths$codes])
  before <- cumsum(paths$lengths) - paths$lengths
  path <- findInterval(at - 1, before)
  again <- duplicated(path)
  entered <- paths$codes[at[!again & at > before[path] + 1]]
  stays <- at[again & paths$codes[at] %in% entered]
  if (length(stays) > 0L) {
    paths$notes <- c(paths$notes, caution = paste0(
      "Left out, as some paths may have stopped on arrival: ",
      count_of(length(stays), "stay"), " in ",
      list_labels(paths$states[sort(unique(paths$codes[stays]))]),
      ", which no path leaves."
    ))
    paths$codes[stays] <- NA
  }
  paths
}

# The doubt that goes with each kind of duplicate.
duplicate_doubts <- c(
  paths = paste(
    "Some paths are copies of others, far beyond chance. A unit that is",
    "counted twice makes false rejections common: keep each once."
  ),
  steps = paste(
    "Every stay in a state lasts a multiple of the same number of steps, as if",
    "each row of the data were repeated. Keep each step once."
  )
)

# The doubts, named by kind, that duplicates in `x` raise, judged as a chain of
# `order` (number). `x` is trajectories or one path; counts show no duplicates.
# Paths that are copies beyond all doubt are refused.
copy_doubts <- function(x, order = 1) {
  several <- inherits(x, "ergodic_trajectories")
  has_copies <- function(risk) core(cpp_has_copies(core_paths(x), order, risk))
  copies <- several && length(x$lengths) > 1L &&
    !isTRUE(x$recording$repeated) &&
    has_copies(sign_risk)
  if (copies && checks_recording() && has_copies(contradiction_risk^2)) {
    abort(c(
      "Some paths are copies of others, far beyond chance.",
      x = "A unit that is counted twice makes false rejections common.",
      i = "Keep each unit once. If so many did follow the same path, give its
           frequency as {.arg n}."
    ), "recording")
  }
  steps <- (several || is_path(x)) &&
    has_repeated_steps(if (several) x$codes else x)
  duplicate_doubts[c(copies, steps)]
}

# The same for `paths` (trajectories) under `model`. One that follows the clock
# can itself make two varied paths alike, or every stay even. The only sign is
# then a sample that is all there several times over.
model_copy_doubts <- function(paths, model) {
  if (has_one_regime(model)) {
    return(copy_doubts(paths, model_order(model)))
  }
  doubts <- copy_doubts(paths, max(paths$lengths, 1))
  doubts[names(doubts) == "paths"]
}

# Is each of `states` (vector) written several times over? A chain gives a spell
# such a length with chance under a half, so twenty spells settle it, and the
# start of the data is enough. A fixed cycle, whose spells hardly vary, is not.
has_repeated_steps <- function(states) {
  states <- states[seq_len(min(length(states), 1e4))]
  if (length(states) < 40L) {
    return(FALSE)
  }
  spells <- rle(as.vector(unclass(states))[!is.na(states)])$lengths
  spells <- spells[-length(spells)]
  length(spells) >= 20L && min(spells) > 1L && length(unique(spells)) > 2L &&
    all(spells %% min(spells) == 0L)
}

# The doubts that arise where `counts` differ from `reference` (a chain on the
# same states) in a way that a habit of recording would explain.
stay_doubts <- function(counts, reference) {
  cells <- counts$cells
  size <- length(counts$states)
  stayed <- cells$from == cells$to
  moves <- state_totals(counts)
  stays <- sum_by(cells$n[stayed], cells$from[stayed], size)
  arrivals <- state_totals(counts, "to") - stays
  chance <- pmin(diagonal(reference$matrix), 1)
  is_surprising <- function(log_chance) log_chance < log(sign_risk)
  seen <- moves > 0
  # One stream may well get stuck, so padding takes several arrivals.
  padded <- seen & stays == moves & arrivals > 1 &
    is_surprising(stays * log(chance))
  c(
    if (!any(stayed) && is_surprising(sum((moves * log1p(-chance))[seen]))) {
      paste(
        "No state ever follows itself, though the reference expects that. If",
        "only changes of state were recorded, this result means nothing."
      )
    },
    if (any(padded)) {
      paste0(
        "Paths stay in ", list_labels(counts$states[padded]), " and never ",
        "leave, though the reference does. If recording stopped there, end ",
        "each path on its arrival."
      )
    }
  )
}

# What the equivalence test and the monitor rest on, for level_verdict(). Both
# judge each move as it comes, so a path may end for any reason in its past.
stepwise_assumptions <- c(
  paste(
    "Each move depends only on the state that it leaves, and not on earlier",
    "states or on other paths."
  ),
  paste(
    "Every step is recorded once. Whether a move is kept, and the order of the",
    "paths, does not depend on where it leads."
  ),
  "reference"
)
