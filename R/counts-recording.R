# How paths were recorded. Their `recording` is NULL, or a list of those of
# these that apply:
# - `timed`, `absorbing` and `censored`: the user's arguments, as labels;
# - `closed`: observation of each unit ended at its last row;
# - `visit`: the rows are steps, and their times were dropped;
# - `repeated`: paths were repeated by their frequencies;
# - `waves`: the columns of a wide table, if some of its paths are shorter;
# - `replaced`: states whose entry snapshots miss at times, because a later
#   event of the same period replaces it;
# - `hidden`: those of them that the snapshots never leave, unless `absorbing`
#   is said.

#' @section Recording:
#' How the data were recorded decides what they say. It is stored with them, and
#' every fit and test obeys it.
#'
#' * **`timed`** names the states whose entry is never missed and is dated
#'   exactly, as deaths often are. In discrete time a missing state is then none
#'   of them. With `timed = TRUE`, each row dates a move: a state holds until
#'   the unit's next row, even if the state there is missing, and the unit is
#'   then unobserved until its next known state. Of tied rows the last stands.
#' * **`until`** is when observation ended. Under `timed = TRUE` or `every`, the
#'   last state holds until then; otherwise, no `timed` state was entered. Later
#'   rows are left out. A date covers its whole day.
#' * **`censored`** gives the states that a label such as "alive, state unknown"
#'   may mean. The label is not a state.
#' * **`absorbing`** ends each history at its first entry to such a state,
#'   before any snapshot is taken.
#' * **`n`** repeats each path as often as it was seen.
#'
#' A state that these name and the data never show must be listed in `states`.
#' Given with trajectories, they replace what is stored.
#' @name trajectories
NULL

# `fields` (list) as a recording: in a fixed order, and without unused fields.
new_recording <- function(fields) {
  names <- c(
    "timed", "absorbing", "censored", "closed", "visit", "repeated", "waves",
    "replaced", "hidden"
  )
  used <- names[names %in% given_names(fields)]
  if (length(used) > 0L) fields[used]
}

# The recording that the user's arguments in `asked` (list) state.
stated_recording <- function(asked) {
  timed <- asked[["timed"]]
  absorbing <- asked$absorbing
  if (!is.null(timed) && !rlang::is_bool(timed)) {
    timed <- if (length(timed) > 0L) check_labels(timed, "timed") else FALSE
  }
  if (!is.null(absorbing)) {
    none <- length(absorbing) == 0L || isFALSE(absorbing)
    absorbing <- if (none) character() else check_labels(absorbing, "absorbing")
  }
  new_recording(list(
    timed = timed, absorbing = absorbing,
    censored = check_censored(asked$censored),
    closed = if (isFALSE(asked$until)) TRUE,
    visit = if (identical(asked$step, "visit")) TRUE
  ))
}

# The user's `censored`, as a list of labels that is named by labels, or NULL.
check_censored <- function(censored) {
  if (length(censored) == 0L) {
    return(NULL)
  }
  if (!is.list(censored) || is.null(names(censored))) {
    abort(c(
      "{.arg censored} must be a list of states, named by the labels that stand
       for them.",
      x = "It is {describe(censored)}.",
      i = "For example: {.code list(\"99\" = c(\"well\", \"ill\"))}."
    ), "recording")
  }
  sets <- lapply(censored, check_labels, "censored")
  names(sets) <- check_labels(names(censored), "censored")
  both <- intersect(names(sets), unlist(sets))
  if (length(both) > 0L) {
    abort(c(
      "A label in {.arg censored} cannot also be a state.",
      x = "{quoted(both[1L])} is both.",
      i = "Give the censored rows a label of their own."
    ), "recording")
  }
  sets
}

# The recording of data that have the `stored` one, under the user's arguments
# in `asked` (list). What neither says comes from `asked$inherited`, a fit's.
merged_recording <- function(stored, asked) {
  if (is.null(c(stored, asked$inherited)) && is.null(stated_recording(asked))) {
    return(NULL)
  }
  recording <- as.list(stored)
  if (!is.null(asked$until)) recording$closed <- NULL
  if (!is.null(c(asked$step, asked$every))) recording$visit <- NULL
  stated <- stated_recording(asked)
  recording[names(stated)] <- stated
  check_exits_seen(recording$absorbing %||% asked$inherited$absorbing, stored)
  if (!is.null(recording$absorbing)) recording$hidden <- NULL
  has_timing <- !is.null(asked$step) || !is.null(asked$every) ||
    !is.null(asked$until) || isTRUE(recording$timed)
  open <- setdiff(
    c("timed", "absorbing", "censored", if (!has_timing) "visit"),
    names(recording)
  )
  new_recording(c(recording, asked$inherited[intersect(
    open, names(asked$inherited)
  )]))
}

# Refuses states that are `absorbing` (character or NULL) for snapshots whose
# `recording` says that they miss entries to them.
check_exits_seen <- function(absorbing, recording) {
  missed <- intersect(absorbing, recording$replaced)
  if (length(missed) > 0L) {
    abort(c(
      "These snapshots miss some entries to {list_labels(missed)}, which a later
       event of the same period replaced.",
      i = "Read the log again, with {.arg absorbing} beside {.arg every}."
    ), "recording")
  }
}

# What snapshots add to the `recording` so far. They have the moves `cells`
# (data frame) on `states` (character), and miss entries to the `replaced`
# (positions).
snapshot_fields <- function(recording, states, cells, replaced) {
  labels <- function(codes) if (length(codes) > 0L) sort_labels(states[codes])
  replaced <- replaced[!is.na(replaced)]
  list(
    timed = if (!isTRUE(recording$timed)) recording$timed, closed = NULL,
    replaced = labels(replaced),
    hidden = if (is.null(recording$absorbing)) {
      labels(setdiff(replaced, left_states(cells)))
    }
  )
}

# The recording of data that are put together from parts with `recordings`
# (list), on the joint `states` (character).
pool_recordings <- function(recordings, states) {
  field <- function(name) lapply(recordings, `[[`, name)
  for (name in c("timed", "absorbing", "visit")) {
    if (length(unique(lapply(field(name), sort))) > 1L) {
      abort_mixed_recordings(sub("visit", "step", name))
    }
  }
  sets <- do.call(c, field("censored"))
  sets <- sets[!duplicated(Map(c, names(sets), lapply(sets, sort)))]
  if (anyDuplicated(c(names(sets), states))) abort_mixed_recordings("censored")
  shared <- function(name) {
    if (length(unique(field(name))) == 1L) field(name)[[1L]]
  }
  new_recording(c(recordings[[1L]][c("timed", "absorbing", "visit")], list(
    censored = sets, closed = shared("closed"), waves = shared("waves"),
    repeated = unlist(field("repeated"))[1L],
    replaced = unique(unlist(field("replaced"))),
    hidden = unique(unlist(field("hidden")))
  )))
}

abort_mixed_recordings <- function(name) {
  abort(c(
    "Data can only be joined if they were recorded in one way.",
    x = "They differ in {.arg {name}}.",
    i = "Give each the same in {.fn trajectories}."
  ), "recording")
}

# Sentences on how `x` (trajectories or counts) was recorded.
recording_text <- function(x) {
  recording <- x$recording
  timed <- recording$timed
  ends <- if (length(x$until) > 0L) user_times(unique(range(x$until)), x)
  c(
    if (isTRUE(timed)) "Every move is dated exactly.",
    if (isFALSE(timed)) "No move is dated exactly.",
    if (is.character(timed)) {
      paste0("Entry to ", list_labels(timed), " is dated exactly.")
    },
    if (!is.null(ends)) {
      paste0("Observed until ", paste(as_label(ends), collapse = " to "), ".")
    },
    if (isTRUE(recording$closed)) "Observed until each unit's last row.",
    if (length(recording$absorbing) > 0L) {
      paste0("Histories end at ", list_labels(recording$absorbing), ".")
    },
    sprintf("%s means one of %s.", quoted(as.character(names(
      recording$censored
    ))), vapply(recording$censored, list_labels, "")),
    if (isTRUE(recording$visit)) "Each row is one step, whatever its time.",
    if (isTRUE(recording$repeated)) "Each path is repeated by its frequency."
  )
}
