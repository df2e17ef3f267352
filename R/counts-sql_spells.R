# Spells in a database. Each becomes two rows, one that opens it at its `time`
# and one that closes it at its `end`, and those are counted as other rows are.

# `database`, whose columns include an `end`, as a table of such rows. They also
# have the time at which their spell `began`, and whether they are `closing`.
spell_rows <- function(database) {
  columns <- database$columns
  kept <- columns[setdiff(names(columns), c("time", "end"))]
  roles <- c(names(kept), "began", "time", "closing")
  rows <- function(time, closing) {
    values <- c(unlist(kept), columns$time, time, closing)
    paste(
      "SELECT", toString(paste0(values, " AS ergodic_", roles)), "FROM",
      database$table, "AS source"
    )
  }
  database$table <- paste0(
    "(", rows(columns$time, 0), " UNION ALL ", rows(columns$end, 1), ")"
  )
  database$columns <- as.list(
    stats::setNames(paste0("source.ergodic_", roles), roles)
  )
  database
}

is_spells <- function(database) {
  !is.null(database$columns$closing)
}

# The parts of steps_sql() that differ for spells. In order of time, each row
# that opens a spell must be followed at once by the row that closes it. The
# first keeps its `elapsed` (string).
spell_sql <- function(database, elapsed) {
  if (!is_spells(database)) {
    return(c(closing = "0", began = "0", paired = "0", spell_links = ""))
  }
  c(
    unlist(database$columns[c("closing", "began")]),
    paired = "CASE WHEN LAG(closing) OVER w = 0 THEN
      CASE WHEN LAG(began) OVER w = began THEN 1 ELSE -1 END ELSE 0 END",
    spell_links = sprintf(
      "WHEN closing = 1 AND paired = 1 THEN %d
       WHEN closing = 1 OR paired <> 0 THEN %d", links$spell, links$twice
    ),
    adjacent = "(closing = 1 OR period - earlier = 1)",
    ahead = "CASE WHEN closing = 0 THEN 1
      ELSE (LEAD(period) OVER w) - period END",
    elapsed = paste(
      "CASE WHEN closing = 1 THEN period - earlier ELSE", elapsed, "END"
    )
  )
}
