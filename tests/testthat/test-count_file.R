lines_file <- function(lines, ext = ".csv", eol = "\n", env = parent.frame()) {
  file <- withr::local_tempfile(fileext = ext, .local_envir = env)
  writeBin(charToRaw(paste(enc2utf8(lines), collapse = eol)), file)
  file
}

test_that("a path continues across chunks, gaps and missing states", {
  file <- lines_file(c(
    "id,time,state", "7,1,", "7,2,a", "7,3,b", "7,6,b", "7,7,", "7,8,a",
    "7,9,a", "7,10,", "3,1,b"
  ))
  expect_message(counts <- count_file(file, chunk_size = 1), "1 gap")
  expect_equal(unname(as.matrix(counts)), rbind(c(1, 1), c(0, 0)))
  expect_identical(counts$design$paths, data.frame(
    start = 1:2, end = 1:2, length = c(8, 1), gaps = c("3-4,6-6", ""),
    first = c(2, 1), n = 1, stays = 0
  ))
})

test_that("the chunks do not matter, whatever the times", {
  panel <- awkward_panel(8L)[1:3]
  at <- function(time) {
    csv_file(replace(panel, "time", list(time)), env = parent.frame())
  }
  months <- seq(as.Date("2020-01-01"), by = "month", length.out = 30L)
  months <- months[panel$time + 4L]
  sizes <- 200
  expect_as_whole(csv_file(panel), na = awkward_na, sizes = c(50, 1e4))
  expect_as_whole(
    csv_file(panel[-2L]), states = c(awkward_na, awkward_states), sizes = sizes
  )
  expect_as_whole(at(panel$time / 10 + 0.03), step = 0.1, sizes = sizes)
  expect_as_whole(at(months), sizes = sizes)
  expect_as_whole(at(months), step = "month", sizes = sizes)
  expect_as_whole(at(format(months, "%Y-%m")), sizes = sizes)
  expect_as_whole(
    at(format(months, "%d%m%y")), format = "%d%m%y", sizes = sizes
  )
})

test_that("a late row can change what all the times mean", {
  skip_on_cran()
  timed <- function(...) {
    lines_file(
      c("time,state", paste0(c(...), ",", c("a", "b"))), env = parent.frame()
    )
  }
  expect_as_whole(timed(1, 2, 4, 5, 7, 7.5))
  expect_as_whole(
    timed("2020-01-01", "2020-01-02", "2020-01-03 10:00", "2020-01-04")
  )
  days <- c("01/01/2020", "01/02/2020", "01/04/2020", "13/05/2020")
  expect_as_whole(timed(days), step = "month")
  expect_as_whole(timed(days), every = "month", fields = 1:3)
  expect_error(count_file(timed(days[1:2]), chunk_size = 1),
    class = "ergodic_error_ambiguous"
  )
  expect_error(count_file(timed(1, 2, 3, "soon"), chunk_size = 1), "soon",
    class = "ergodic_error_time"
  )
})

test_that("events become the same snapshots", {
  panel <- awkward_panel(10L)[1:3]
  panel$time <- as.Date("2020-03-01") + 20 * (panel$time %/% 2)^3
  expect_as_whole(
    csv_file(panel), every = "quarter", sizes = c(150, 1e4), fields = 1:3
  )
})

test_that("files as people save them give what reading them whole gives", {
  skip_on_cran()
  rows <- c(
    "id;time;state", "100000;1;a", "100000;2;b", "100000;3;b", "007;1;a",
    "7;2;a"
  )
  expect_as_whole(lines_file(c("My loans", "", rows, "Total;;5"), eol = "\r\n"))
  expect_as_whole(lines_file(rows, eol = "\r"))
  expect_as_whole(lines_file(c(rows[1:2], ";;", rows[3L], "", "", rows[4:6])))
  expect_as_whole(lines_file(c(rows, "Total;1;a", "Total;2;b", "8;1;a")))
  expect_as_whole(lines_file(paste0(c("\ufeff", "", ""), rows[2:4])),
    header = FALSE, id = 1, time = 2, state = 3
  )
  expect_as_whole(lines_file(c(
    "state,remark", "a,\"two\nlines, \"\"so\"\"\n\"", "b,5\" disk", "B,", "a,x"
  )), rename = tolower)
  expect_as_whole(lines_file(c("state", "a", "b", "", "", "b", "a", "?", "a")),
    state = "state", fields = 1:3
  )
  for (encoding in c("latin1", "UTF-16")) {
    file <- withr::local_tempfile(fileext = ".csv")
    text <- "state\n\u00e9\na\n\u00e9\n\u00e9\n"
    writeBin(iconv(text, "UTF-8", encoding, toRaw = TRUE)[[1L]], file)
    if (l10n_info()[["UTF-8"]]) expect_as_whole(file, encoding = encoding)
    expect_error(count_file(file), class = "ergodic_error_encoding")
  }
})

test_that("lines of paths and FASTA continue across chunks", {
  skip_on_cran()
  lines <- c("# by day", "a,b c,,a,", "", "b c", "# more", ",a,a", "a,NA,a")
  expect_as_whole(lines_file(lines, ".seq"), na = "NA")
  expect_as_whole(lines_file(lines, ".seq"),
    header = TRUE, skip = 1, na = character()
  )
  expect_error(
    count_file(lines_file(c("My title", "a b", "b a"), ".seq"), chunk_size = 1),
    class = "ergodic_error_header"
  )
  records <- c(
    "; remark", ">one", "CGN", "nTC", ">empty", ">two", "", "GG", "C"
  )
  expect_as_whole(lines_file(records, ".fa"), rename = toupper, na = "N")
  expect_error(count_file(lines_file(c(records, "C1"), ".fa"), chunk_size = 9),
    "Line 10",
    class = "ergodic_error_file"
  )

  withr::local_seed(1L)
  draw <- function(...) sample(c(...), 15e4, TRUE, c(100, 100, 1))
  long <- list(
    .seq = c(paste(draw("a", "\"b, c\"", ""), collapse = ","), "a,a"),
    .seq = c("a a", paste(draw("a", "\"b c\"", " "), collapse = " ")),
    .fa = c(">one", paste(draw("C", "G", "T"), collapse = ""))
  )
  for (i in seq_along(long)) {
    expect_as_whole(lines_file(long[[i]], names(long)[i]), sizes = 7e4)
  }
})

test_that("rows out of order are refused, wherever the chunks end", {
  skip_on_cran()
  refuse <- function(rows, message, class = "ergodic_error_order", ...) {
    file <- lines_file(c("id,time,state", paste0(rows, ",a")))
    for (size in c(1, 14, 1e3)) {
      expect_error(
        count_file(file, ..., chunk_size = size), message, class = class
      )
    }
  }
  refuse(c("1,1", "2,1", "3,1", "4,1", "5,1", "1,2"), "\"1\" are not together")
  refuse(c("100000,1", "x,1", "100000,2"), "database")
  refuse(c("1,1", "1,3", "1,2"), "time 2 after 3")
  refuse(c("1,1", "1,2", "1,2"), "several at time 2", "ergodic_error_time")
  refuse(c("1,1.5", "1,2", "1,2"), "several at time 2", "ergodic_error_time")
  refuse(c("1,1", "1,3", "1,6"), "multiples", "ergodic_error_time", step = 2)
  refuse(c("1,1", "1,3", "1,5"), "consecutive", "ergodic_error_time")
  refuse(c("1,1", "1,2", ",3"), "Line 4", "ergodic_error_missing")
  refuse(c("1,1", "2,2"), "no transition", "ergodic_error_empty")
})

test_that("a damaged line is numbered as in the file", {
  for (bad in c("b,1,3", "b,\"open")) {
    file <- lines_file(c("state,x", rep("a,1", 29000L), bad, rep("a,1", 2e4)))
    expect_error(count_file(file, chunk_size = 6e4), "ine 29,002",
      class = "ergodic_error"
    )
  }
})

leftovers <- function() {
  list(list.files(tempdir()), nrow(showConnections(all = TRUE)))
}

test_that("a compressed file that is cut short gives no counts", {
  skip_on_cran()
  withr::local_seed(1L)
  lines <- c("state", sample(letters, 3000L, replace = TRUE))
  expected <- transition_counts(lines[-1L])
  packers <- list(.gz = gzfile, .bz2 = bzfile, .xz = xzfile)
  for (ext in names(packers)) {
    file <- withr::local_tempfile(fileext = paste0(".csv", ext))
    for (part in split(lines, seq_along(lines) > 1000L)) {
      connection <- packers[[ext]](file, "ab")
      writeLines(part, connection)
      close(connection)
    }
    expect_identical(count_file(file, chunk_size = 2000), expected)
    bytes <- readBin(file, raw(), 1e5)
    before <- leftovers()
    for (lost in c(1, 8, 9, 200, length(bytes) - 20)) {
      writeBin(utils::head(bytes, -lost), file)
      expect_error(count_file(file), "cut short", class = "ergodic_error_file")
    }
    expect_identical(leftovers(), before)
  }
})

test_that("an interrupt leaves nothing behind", {
  file <- csv_file(awkward_panel(8L), ".csv.gz")
  before <- leftovers()
  stop_now <- function(labels) rlang::interrupt()
  expect_identical(
    tryCatch(count_file(file, rename = stop_now), interrupt = \(i) "stopped"),
    "stopped"
  )
  expect_identical(leftovers(), before)
})

test_that("bad arguments and files get our errors", {
  skip_on_cran()
  file <- lines_file(c("id,time,state", "1,1,a", "1,2,b"))
  refuse <- function(...) expect_error(count_file(...), class = "ergodic_error")
  names <- c(
    "end", "lag", "from", "n", "design",
    "header", "layout", "encoding", "sep", "skip", "chunk_size", "threads",
    "id", "time", "state", "step", "every", "format", "states", "columns"
  )
  odd <- list(NA, character(), c("x", "y"), list(1), Inf, -1, "x", mean)
  for (value in odd) {
    refuse(value)
    for (name in names) {
      do.call(refuse, c(file, stats::setNames(list(value), name)))
    }
  }
  refuse()
  refuse(tempdir())
  refuse(file, "id")
  refuse(file, id = 1, id = 2)
  refuse(file, skip = 1e9)
  refuse(file, chunk_size = 2^30)
  refuse(file, layout = "paths", id = 2)
  for (ext in c(".csv", ".seq", ".fa", ".csv.gz", ".xlsx")) {
    for (text in c("", "\n\n", "state")) refuse(lines_file(text, ext))
  }
})

test_that("rows of moves are counted as read_counts() counts them", {
  rows <- c("ID,Was,Is,k", "1,b,a,2", "2,a,a,1e2", "", "3,b,a,3", "4,c,b,0")
  file <- lines_file(c(rows, "Total,,,105"))
  for (n in list(NULL, "k")) {
    count <- function(f, ...) {
      as.matrix(quietly(f(file, from = "was", to = "is", n = n, ...)))
    }
    expect_identical(count(count_file, chunk_size = 1), count(read_counts))
  }
  count <- function(file, ...) count_file(file, from = "Was", to = "Is", ...)
  thousand <- lines_file(c(rows, "5,a,b,1.000"))
  expect_refusal(count(thousand, n = "k"), "entries", "Line 7")
  expect_refusal(count(file, id = "ID"), "input", "`id`")
  expect_refusal(count(file, lag = 2), "input", "`lag`")
})

test_that("times are read by one parser, and never by fread()", {
  timed <- function(...) {
    lines_file(c("time,state", paste0(c(...), ",a")), env = parent.frame())
  }
  chunked <- function(file) count_file(file, chunk_size = 1)
  for (read in c(read_trajectories, chunked)) {
    expect_refusal(read(timed("28-10-23", "15-11-23")), "time", "`format`")
    expect_refusal(read(timed("05-03-23", "06-03-23")), "time", "`format`")
    expect_refusal(read(timed("2020.9", "2020.10", "2020.11")), "ambiguous")
  }
  paths <- quiet_paths(timed("2024-11-12T10:10:10-03:30", "2024-11-13T00:00Z"))
  expect_identical(
    paths$times[1L], as.double(as.POSIXct("2024-11-12 13:40:10", "UTC"))
  )
})
