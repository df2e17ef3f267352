# Counting in Spark, through sparklyr. Run it with tools/spark.sh.

scratch <- withr::local_tempdir()
withr::local_dir(scratch)
config <- sparklyr::spark_config()
config$sparklyr.gateway.address <- "127.0.0.1"
config$sparklyr.gateway.port <- sample(20000:29999, 1L)
config$sparklyr.connect.enablehivesupport <- FALSE
config$sparklyr.connect.timeout <- 300L
config$sparklyr.gateway.routing <- FALSE
# The gateway first opens its port just to try it, and on a busy machine
# sparklyr can connect to that trial. So wait until it says that it is ready.
log <- file.path(scratch, "gateway.log")
withr::local_envvar(SPARKLYR_LOG_FILE = log)
config$sparklyr.connect.aftersubmit <- function() {
  for (second in 1:300) {
    Sys.sleep(1)
    lines <- readLines(log, warn = FALSE)
    if (any(grepl("is waiting for sparklyr client", lines))) {
      return(invisible())
    }
  }
  stop("Spark did not start:\n", paste(lines, collapse = "\n"))
}
config$sparklyr.shell.conf <- c(
  "spark.driver.bindAddress=127.0.0.1", "spark.driver.host=127.0.0.1",
  "spark.ui.enabled=false", "spark.sql.shuffle.partitions=3",
  paste0("spark.local.dir=", scratch)
)
config$spark.sql.shuffle.partitions <- 3L
# sparklyr warns that there is no web interface, which we have turned off.
spark <- withCallingHandlers(
  sparklyr::spark_connect("local[2]", config = config),
  warning = function(warning) {
    about_ui <- grepl("UI URL", conditionMessage(warning))
    if (about_ui) invokeRestart("muffleWarning")
  }
)
withr::defer(sparklyr::spark_disconnect(spark))

# copy_to() would tidy the awkward names, so the rows go in as a view.
put_table <- function(connection, name, frame) {
  database <- list(connection = connection, dialect = sql_dialect(connection))
  empty <- nrow(frame) == 0L
  if (empty) frame[1L, ] <- NA
  values <- lapply(frame, function(column) {
    type <- c(
      character = "STRING", integer = "INT", numeric = "DOUBLE", Date = "DATE",
      POSIXct = "TIMESTAMP"
    )[[class(column)[1L]]]
    text <- switch(type,
      DOUBLE = sprintf("%.17g", column),
      TIMESTAMP = format(column, "%Y-%m-%d %H:%M:%OS6Z", tz = "UTC"),
      paste(column)
    )
    text <- ifelse(is.na(column), "NULL", quote_text(database, text))
    paste("CAST(", text, "AS", type, ")")
  })
  rows <- paste0("(", do.call(paste, c(unname(values), sep = ", ")), ")")
  fetch_rows(database, paste0(
    "CREATE OR REPLACE TEMPORARY VIEW `", name, "` AS ",
    "SELECT /*+ REPARTITION(3) */ * FROM VALUES ", toString(rows),
    " AS t (", toString(paste0("`", names(frame), "`")), ")",
    if (empty) " LIMIT 0"
  ))
}

test_database(function() spark, put_table, zone = "")

test_that("a table from copy_to() is counted", {
  frame <- awkward_panel()
  frame$state <- match(frame$state, awkward_states)
  frame$id <- match(frame$id, frame$id)
  sparklyr::copy_to(spark, shuffled(frame[1:3]), "copied")
  expect_identical(
    quietly(
      transition_counts(spark, "copied")), quietly(transition_counts(frame)
    )
  )
})

test_that("a name that Spark cannot quote is refused", {
  for (name in c("copied` AS a, `b.c", "${env:HOME}")) {
    expect_error(transition_counts(spark, name), "quoted safely")
  }
})
