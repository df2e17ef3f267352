#' Observed paths
#'
#' Collects one path or many, from the shapes in which data usually come. Paths
#' are never joined: no transition runs from the end of one to the start of the
#' next, or across a missing state.
#'
#' States are text labels, so the number `1e5` is the state `"100000"`. `NA` and
#' the empty string are missing. States keep the order of a factor's levels.
#' Otherwise they are sorted, by value if all are numbers. Values with labels,
#' as haven reads them, give those labels that occur, in the order of the
#' values; `na` may list a label or a value.
#'
#' @param x A vector or factor (one path), a list of them, a data frame, a
#'   matrix with one path in each row, or a TraMineR sequence object.
#' @param id,time,state One column name or position each, of a long data frame:
#'   the unit, the time and the state. Without `id` there is one path, and
#'   without `time` the rows are in order. Columns that bear these very names
#'   are used by default. `id = FALSE` says that all the rows are one path.
#' @param columns Names or positions of the columns of a wide data frame, in
#'   order of time. Each row is a path, and `id` may name it.
#' @param step The time from one state to the next: a positive number, a
#'   `difftime`, or for dates a calendar period as in `every`.
#'   `"irregular"` says that each row is a visit at its own time, and
#'   `"visit"` that each row is one step whatever its time, as for clicks.
#' @param every String: `"day"`, `"week"`, `"month"`, `"quarter"` or `"year"`.
#'   It turns dated events into snapshots at the end of each such period.
#' @param format String: the form of dates that are text, as in [strptime()].
#' @param na Vector of further labels that mean a missing state.
#' @param states Vector of labels: all the states, in order, seen or not.
#' @param end One column name or position: the last period of each spell, or
#'   the time at which each start-stop row stops.
#' @param sep String that joins the states of a whole path, such as `">"`.
#' @param covariates Names or positions of columns of a data frame, to keep with
#'   each row. As in `c(region = "state")`, they may be given new names.
#' @param weight One column name or position: the survey weight of each unit.
#' @param timed Vector of labels: the states whose entry is never missed, and is
#'   dated exactly. `TRUE` is all, and `FALSE` none. See "Recording".
#' @param until When observation ended: one time, or the name of a column with
#'   one for each unit. `FALSE` says that it ended at each unit's last row. Data
#'   without columns may have a vector, with a time for each path.
#' @param censored List, named by labels in the data, of the states that each
#'   may mean: `list("99" = c("well", "ill"))`.
#' @param absorbing Vector of labels: the states at whose first entry a history
#'   ends. `character()` says that there are none.
#' @param from,to,status One column name or position each. See "Start-stop
#'   rows".
#' @param n One column name or position: how many times each path was seen. Data
#'   without columns may have a vector of whole numbers. `FALSE` says that each
#'   counts once.
#' @param ... Not used, and refused.
#'
#' @return An `ergodic_trajectories`: a list with `states`, `codes` (positions
#'   in `states`, one path after another), and for each path its entry in
#'   `lengths`, `ids` and `first` (the period of its first state). `notes` lists
#'   the repairs, and `format` is the version of this layout. Where the rows are
#'   visits and not periods, `times` has the time of each code. If those were
#'   dates, they count from 1970 in the `time_unit`, `"days"` or `"secs"`.
#'   Where there are any, `covariates` is a data frame with a row for each code,
#'   and `weights` has a number for each path. Unless the times are plain
#'   periods of step 1, `clock` holds what turns a period back into your time.
#'   `recording` lists how the data were recorded, and `until` has a time for
#'   each path. For each code, `sets` has the position in `censored` of a
#'   censored row, and `filled` marks a period that had no row.
#'
#'   `as.list()` gives one factor for each path, without its times.
#'   `as.data.frame()` gives the long form: `id`, `time`, `state` and any
#'   covariates, `weight` and `until`. Its attribute `"trajectories"` holds what
#'   else is needed to read it back whole. To count,
#'   select or join paths, see [trajectories-collection].
#' @seealso [transition_counts()], which keeps only what the tests need.
#' @examples
#' trajectories(list(c("home", "cart", "paid"), c("home", "home", NA, "cart")))
#'
#' loans <- data.frame(
#'   loan = c(1, 1, 1, 2, 2), year = c(2020, 2021, 2023, 2020, 2021),
#'   grade = c("A", "B", "B", "A", "A")
#' )
#' as.list(trajectories(loans, id = "loan", time = "year", state = "grade"))
#'
#' spells <- data.frame(first = c(1, 4), last = c(3, 6), doing = c("a", "b"))
#' trajectories(spells, time = "first", end = "last", state = "doing")
#' trajectories(c("mail > web > mail", "web > shop"), sep = ">")
#'
#' log <- data.frame(
#'   id = c(1, 1, 2), time = c(0, 2.5, 0), state = c("alive", "dead", "alive")
#' )
#' trajectories(log, timed = TRUE, until = 10, absorbing = "dead")
#' @export
trajectories <- function(x, id = NULL, time = NULL, state = NULL,
                         columns = NULL, step = NULL, every = NULL,
                         format = NULL, na = NULL, states = NULL,
                         end = NULL, sep = NULL, covariates = NULL,
                         weight = NULL, timed = NULL, until = NULL,
                         censored = NULL, absorbing = NULL, from = NULL,
                         to = NULL, status = NULL, n = NULL) {
  check_given(x)
  paths <- collect_paths(x, mget(path_arguments, environment()))
  check_some_rows(paths, "x", x)
  paths
}
