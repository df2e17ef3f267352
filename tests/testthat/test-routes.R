# One random panel, in every layout and spelling of time, by every route.

# Rows in order, with gaps and missing states. The state "gone" is never left.
random_panel <- function() {
  lengths <- sample(c(1:3, 10:14), 9L, replace = TRUE)
  id <- rep(seq_along(lengths), lengths)
  state <- sample(c("up", "d\u00f6wn", "01", "gone"), length(id), TRUE, 4:1)
  state[stats::ave(state == "gone", id, FUN = cumsum) > 0] <- "gone"
  state[stats::runif(length(id)) < 0.1] <- NA
  panel <- data.frame(
    id = sprintf("u%d", id), time = sequence(lengths, sample(4L, 9L, TRUE)),
    state = state
  )
  panel[stats::runif(length(id)) < 0.9, ]
}

# Each spelling gives the `text` of periods 1, 2 and so on, and the arguments
# that it needs. The dates run over the end of a year, and past a 12th.
time_spellings <- function() {
  days <- as.Date("2020-12-24") + 0:19
  weeks <- as.Date("2020-11-30") + 7 * 0:19
  months <- seq(as.Date("2019-08-15"), by = "month", length.out = 20L)
  hours <- as.POSIXct("2020-12-31 14:10:10", "UTC") + 3600 * 0:19
  named <- paste(as.POSIXlt(days)$mday, month.abb[as.POSIXlt(days)$mon + 1L])
  spelled <- function(text, ...) list(text = text, arguments = list(...))
  list(
    spelled(2001:2020), spelled(-10:9), spelled(2^33 + 1:20),
    spelled(1:20 / 10, step = 0.1),
    spelled(paste0(1:20, ",5"), step = 1),
    spelled(days, step = "day"), spelled(format(days, "%Y/%m/%d"), step = 1),
    spelled(format(days, "%d.%m.%Y"), step = "day"),
    spelled(format(days, "%m/%d/%Y"), step = "day"),
    spelled(paste(named, format(days, "%Y")), step = "day"),
    spelled(format(days, "%d-%m-%y"), format = "%d-%m-%y", step = "day"),
    spelled(as.integer(format(days, "%Y%m%d")), format = "%Y%m%d", step = 1),
    spelled(format(weeks, "%G-W%V")), spelled(weeks, step = "week"),
    spelled(format(weeks, "%G/%V"), format = "%G/%V"),
    spelled(format(months, "%Y-%m")), spelled(months, step = "month"),
    spelled(sub("[.]0", ".", format(months, "%Y.%m")),
      format = "%Y.%m", step = "month"
    ),
    spelled(paste0(rep(2016:2020, each = 4L), "Q", 1:4)),
    spelled(hours, step = 3600),
    spelled(step = 3600, ifelse(1:20 %% 2L == 0L,
      format(hours, "%Y-%m-%dT%H:%M:%SZ"),
      format(hours - 3.5 * 3600, "%Y-%m-%dT%H:%M:%S-03:30")
    ))
  )
}

test_that("every spelling of time gives the same counts by every route", {
  skip_on_cran()
  withr::local_seed(1L)
  panel <- random_panel()
  expected <- quietly(transition_counts(panel))
  moves <- as_moves(panel)
  expect_equal(
    c(as.matrix(expected)),
    c(table(lapply(moves[c("was", "is")], factor, expected$states)))
  )
  spellings <- time_spellings()
  for (at in seq_along(spellings)) {
    text <- spellings[[at]]$text
    # Spells are read by the same parser, so a third of the spellings will do.
    for (rows in list(panel, as_spells(panel))[c(TRUE, at %% 3L == 1L)]) {
      times <- intersect(c("time", "last"), names(rows))
      rows[times] <- lapply(rows[times], function(time) text[time])
      do.call(expect_routes, c(
        list(rows, expected, state = "state"), spellings[[at]]$arguments,
        end = if ("last" %in% times) "last"
      ))
    }
  }
})

test_that("every layout gives the same counts by every route", {
  skip_on_cran()
  for (seed in 2:4) {
    withr::local_seed(seed)
    panel <- random_panel()
    expected <- quietly(transition_counts(panel))
    expect_same <- function(counts) {
      expect_identical(essence(quietly(counts)), essence(expected))
    }
    wide <- matrix(NA_character_, 9L, 20L)
    wide[cbind(as.integer(substring(panel$id, 2L)), panel$time)] <- panel$state
    paths <- asplit(wide, 1L)
    joined <- function(sep) {
      vapply(paths, \(x) paste(replace(x, is.na(x), ""), collapse = sep), "")
    }
    ids <- paste0("u", 1:9)

    expect_routes(panel, expected, state = "state")
    expect_routes(as_spells(panel), expected, end = "last")
    lagged <- quietly(transition_counts(panel, lag = seed))
    expect_routes(panel, lagged, lag = seed)
    expect_routes(data.frame(id = ids, wide), expected,
      id = "id", columns = 2:21, routes = 1:2
    )
    for (sep in c(" > ", "|")) {
      expect_routes(data.frame(id = ids, path = joined(sep)), expected,
        state = "path", sep = sep, routes = 1:3
      )
    }
    expect_routes(as_moves(panel), transition_counts(as.matrix(expected)),
      from = "was", to = "is", states = expected$states
    )
    expect_same(transition_counts(wide))
    expect_same(transition_counts(lapply(paths, c)))
    for (sep in c(",", " -> ")) {
      file <- text_file(paste0(ids, sep, joined(sep)), ext = "seq")
      expect_same(read_counts(file, id = 1, sep = sep))
      expect_same(count_file(file, id = 1, sep = sep, chunk_size = 99))
    }
  }
})
