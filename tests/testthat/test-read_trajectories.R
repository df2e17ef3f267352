loans <- list("1" = c("a", "b", "b"), "2" = c("b", "a"))
rows <- c("1,1,a", "1,2,b", "1,3,b", "2,1,b", "2,2,a")

test_that("a long table reads the same however it was saved", {
  skip_on_cran()
  cases <- list(
    c("id,time,state", rows),
    c("id,time,state", rev(rows), "", ""),
    c("Loans, by year", "", "ID,Time, STATE ", rows, "Total,9,"),
    c("sep=;", chartr(",", ";", c("id,time,state", rows))),
    c("\ufeff\"id\",time,state", gsub("(\\w)", "\"\\1\"", rows)),
    c("id,time,state,", paste0(rows[1:2], ","), ",,,", paste0(rows[3:5], ",")),
    c("id,time,state", rows, "Source: the bank"),
    c("```csv", "id,time,state", rows, "```"),
    c("id time state", paste(1:5, chartr(",", " ", rows)))
  )
  for (lines in cases) {
    for (eol in c("\n", "\r\n", "\r")) {
      paths <- quiet_paths(text_file(lines, ext = "txt", eol = eol))
      expect_identical(path_labels(paths), loans, info = toString(lines))
    }
  }
  bare <- read_trajectories(text_file(rows),
    header = FALSE, id = 1, time = 2, state = 3
  )
  expect_identical(path_labels(bare), loans)
})

test_that("units and states stay text, wherever they first appear", {
  for (id in c("01", "1.0", "NA", "12345678901234567890")) {
    lines <- append(long_lines(), paste0(id, c(",1,01", ",2,1.0")), 15001L)
    paths <- quiet_paths(text_file(lines))
    expect_identical(path_labels(paths)[[id]], c("01", "1.0"))
    expect_length(paths$ids, 2001L)
  }
  quotes <- text_file("id,state", '"a""b","x""y"', '"a""b",z')
  expect_identical(
    path_labels(read_trajectories(quotes)), list('a"b' = c('x"y', "z"))
  )
})

test_that("labels that look alike are reported, and renaming merges them", {
  for (twin in c("Dry", "d ry", "dry\u00a0", "dry.", "\uff44\uff52\uff59")) {
    file <- text_file("state", "dry", twin, "wet", "dry")
    expect_warning(read_trajectories(file), class = "ergodic_warning_labels")
    merged <- quiet_paths(file, rename = stats::setNames("dry", twin))
    expect_identical(state_names(merged), c("dry", "wet"))
  }
  units <- text_file("id,state", "Ann,a", "Ann,b", "ann,a")
  expect_message(read_trajectories(units), "units \"Ann\", \"ann\"")
})

test_that("only an empty field is missing, unless the user lists more", {
  file <- text_file("state", "a", "", "b", "NA", "a", "b", "", "")
  expect_refusal(quiet_paths(file), "missing", "`na`")
  paths <- quiet_paths(file, na = character())
  expect_identical(path_labels(paths)[[1L]], c("a", NA, "b", "NA", "a", "b"))
  expect_match(paths$notes, "1 empty line")
  expect_match(quiet_paths(text_file("state", "a", "?"))$notes, "Kept")
  moves <- text_file("from,to", "a,b", "b,NULL")
  for (read in list(quiet_counts, \(...) count_file(..., from = 1, to = 2))) {
    expect_refusal(read(moves), "missing", "NULL")
    expect_length(quietly(read(moves, na = character()))$states, 3L)
  }
  expect_identical(state_names(quiet_paths(file, na = "NA")), c("a", "b"))
})

test_that("a faulty row is named, and never dropped in silence", {
  head <- "id,time,state"
  expect_refusal(read_trajectories(text_file(head, "x,1,a", ",2,a")), "missing")
  expect_refusal(
    read_trajectories(text_file(head, rows, ",3,a")), "missing", "7"
  )
  expect_refusal(
    read_trajectories(text_file(head, rows, "2,3,a,b")), "shape", "7"
  )
  late <- append(long_lines(), "9999,1,a,b", 15000L)
  expect_error(read_trajectories(text_file(late)), "15,?001",
    class = "ergodic_error"
  )
  expect_refusal(read_trajectories(text_file(head)), "empty")
  expect_refusal(read_trajectories(text_file("u,v", "a,b")), "column", "paths")
  expect_error(quiet_paths(text_file("a", "b", "a", "b")),
    class = "ergodic_error_header"
  )
})

test_that("a wide table gives one path for each row", {
  file <- text_file("Loan,y1,y2,y3", "1,a,b,b", "2,b,a,", "Source: the bank")
  for (columns in list(2:4, c("y1", "y2", "y3"), NULL)) {
    paths <- quiet_paths(file, id = "loan", columns = columns, layout = "wide")
    expect_identical(path_labels(paths), loans)
  }
  expect_refusal(
    read_trajectories(file, layout = "wide"), "ambiguous", "\"Loan\".*`id`"
  )
  footed <- text_file("y1,y2", "a,b", "b,a", "a", "Source: the bank")
  expect_equal(quiet_paths(footed, layout = "wide")$lengths, c(2, 2, 1))
  twice <- text_file("id,y1,y2", "1,a,b", "1,b,a")
  expect_message(read_trajectories(twice, layout = "wide"), "several rows")
})

test_that("lines of paths may be ragged", {
  cases <- list(
    c("a b  b", "", "b a "), c("# users", "a,b,b", "b,a,"),
    c("a\tb\tb", "\"b\"\ta"), c("a\u00a0b\u00a0b", "b\u00a0a")
  )
  for (lines in cases) {
    paths <- quiet_paths(text_file(lines, ext = "seq"))
    expect_identical(path_labels(paths), unname(loans))
  }
  expect_error(
    read_trajectories(text_file("My users", "a b", "b a", ext = "seq")),
    class = "ergodic_error_header"
  )
  expect_refusal(
    read_trajectories(text_file("ACGT", "GGA", ext = "seq")), "empty", "FASTA"
  )
})

test_that("each FASTA record is a path of its own", {
  lines <- c(">one first", ";note", "AC", "G", "", ">two", "TA")
  for (ext in c("fasta", "txt", "fa.gz")) {
    expect_identical(
      path_labels(read_trajectories(text_file(lines, ext = ext, eol = "\r\n"))),
      list(one = c("A", "C", "G"), two = c("T", "A"))
    )
  }
  fasta <- function(...) read_trajectories(text_file(..., ext = "fa"))
  expect_warning(fasta(">x", "ACac"), class = "ergodic_warning_labels")
  expect_message(fasta(">x", "ACGNT"), "Kept \"N\"")
  expect_refusal(fasta(">x", "AC", "1 GT"), "file", "Line 3")
  expect_refusal(fasta("ACGT"), "file", "must begin")
})
