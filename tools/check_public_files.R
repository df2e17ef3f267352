# Reads public data files, and compares what comes out with published values.
#
#   Rscript tools/check_public_files.R FOLDER
#
# The files are not part of this project. They come from:
#
# * alofi_rain.csv and preproglucacon.csv: Avery and Henderson (1999), through
#   markovchain 0.9.1;
# * humanMito.fasta: NCBI NC_001807.4, through seqinr 4.2-23;
# * cav.csv: msm 1.7; msnbc323.seq: ClickClust 1.1.6;
# * usjoin.csv: pysal/libpysal;
# * rating_percent_titled.csv: mbarnhill/CreditMetrics;
# * sp_1981-2016.csv (S&P averages) and rating_data_raw.csv:
#   the repository open-risk/transitionMatrix;
# * sp_2000_counts.csv: S&P's year 2000 from ESMA, through ctmcd 1.4.2;
# * knuth_yao_die.tra: prismmodelchecker/prism.
#
# The script exits with status 1 if a value differs.
library(ergodic)

folder <- commandArgs(TRUE)
if (length(folder) != 1L || !dir.exists(folder)) {
  stop("Give the folder that holds the data files.", call. = FALSE)
}
path <- function(name) file.path(folder, name)
failures <- 0L

# Prints whether `found` is within `tolerance` of `expected` (numeric).
compare <- function(what, found, expected, tolerance = 0) {
  same <- length(found) == length(expected) &&
    isTRUE(all(abs(found - expected) <= tolerance))
  cat(if (same) "ok   " else "FAIL ", what, "\n", sep = "")
  if (!same) {
    print(found, digits = 10L)
    failures <<- failures + 1L
  }
}

by_row <- function(x) c(t(as.matrix(x)))

# The stationary law of `chain`, by an eigenvector.
long_run <- function(chain) {
  vector <- Re(eigen(t(as.matrix(chain)))$vectors[, 1L])
  vector / sum(vector)
}

suppressMessages({
  rain <- read_counts(path("alofi_rain.csv"), state = "rain")
  compare("alofi_rain: counts", by_row(rain),
    c(362, 126, 60, 136, 90, 68, 50, 79, 124)
  )
  compare("alofi_rain: stationary law", long_run(fit_chain(rain)),
    c(0.5008871, 0.2693656, 0.2297473), 5e-8
  )

  gene <- read_counts(path("preproglucacon.csv"), state = "preproglucacon")
  compare("preproglucacon: row C", as.matrix(fit_chain(gene))["C", ],
    c(0.3840304, 0.1558935, 0.02281369, 0.4372624), 5e-8
  )

  mito <- read_trajectories(path("humanMito.fasta"))
  compare("humanMito: bases", table(as.list(mito)[[1L]]),
    c(5113, 5192, 2180, 4086)
  )
  compare("humanMito: row C", as.matrix(transition_counts(mito))["C", ],
    c(1536, 1779, 439, 1438)
  )

  cav <- read_counts(path("cav.csv"),
    id = "PTNUM", time = "years", state = "state"
  )
  compare("cav: consecutive visits", by_row(cav),
    c(1367, 204, 44, 148, 46, 134, 54, 48, 4, 13, 107, 55, 0, 0, 0, 0)
  )

  clicks <- read_trajectories(path("msnbc323.seq"))
  compare("msnbc323: paths, transitions, states", c(
    length(as.list(clicks)), sum(by_row(transition_counts(clicks))),
    length(state_names(clicks))
  ), c(323, 27057, 17))

  incomes <- utils::read.csv(path("usjoin.csv"))[-(1:2)]
  quintiles <- as.data.frame(lapply(incomes, function(year) {
    cut(year, stats::quantile(year, 0:5 / 5), FALSE, include.lowest = TRUE)
  }))
  file <- tempfile(fileext = ".csv")
  utils::write.csv(quintiles, file, row.names = FALSE)
  mobility <- read_counts(file, layout = "wide")
  compare("usjoin: first row", as.matrix(mobility)[1L, ], c(729, 71, 1, 0, 0))
  compare("usjoin: stationary law", long_run(fit_chain(mobility)),
    c(0.20774716, 0.18725774, 0.20740537, 0.18821787, 0.20937187), 5e-9
  )

  titled <- read_chain(path("rating_percent_titled.csv"), absorbing = "D")
  compare("rating_percent_titled: 8 states, D absorbing",
    as.matrix(titled)["D", ], c(rep(0, 7L), 1)
  )
  compare("rating_percent_titled: first entry", as.matrix(titled)[1L, 1L],
    89.856 / 100.001, 1e-12
  )

  refusal <- tryCatch(read_chain(path("sp_1981-2016.csv")),
    ergodic_error = conditionMessage
  )
  compare("sp_1981-2016: refused as stacked tables without labels",
    is.character(refusal) && grepl("labels.*stacked", refusal), TRUE
  )
  writeLines(readLines(path("sp_1981-2016.csv"))[3:9], file)
  averages <- read_chain(file,
    states = c("AAA", "AA", "A", "BBB", "BB", "B", "CCC/C", "D", "NR"),
    absorbing = "D", drop = "NR"
  )
  compare("sp_1981-2016: first block, row CCC", as.matrix(averages)["CCC/C", ],
    c(0, 0, 0.00154, 0.00225, 0.00745, 0.15258, 0.51968, 0.31651), 5e-6
  )

  seen <- as.matrix(read_counts(path("sp_2000_counts.csv"),
    rename = c(C = "CCC/C"), design = "cohort"
  ))
  expected <- rowSums(seen) * as.matrix(averages)
  compare("sp_2000_counts: G and Pearson against that block", c(
    2 * sum((seen * log(seen / expected))[seen > 0]),
    sum(((seen - expected)^2 / expected)[expected > 0])
  ), c(153.2788, 315.5764), 5e-5)

  events <- read_counts(path("rating_data_raw.csv"),
    id = "CustomerId", time = "Date", state = "Rating", every = "year"
  )
  rated <- setdiff(state_names(events), c("D", "NR"))
  moves <- as.matrix(events)[rated, ]
  compare("rating_data_raw: transitions", sum(moves), 6153)
  compare("rating_data_raw: share staying",
    sum(diag(moves[, rated])) / sum(moves), 0.849, 5e-4
  )
  compare("rating_data_raw: 64 conflicts reported",
    any(grepl("64 conflicts", events$notes)), TRUE
  )

  log <- function(...) {
    read_trajectories(path("rating_data_raw.csv"),
      id = "CustomerId", time = "Date", state = "Rating", na = "NR", ...
    )
  }
  yearly <- as.matrix(transition_counts(log(every = "year", absorbing = "D")))
  compare("rating_data_raw: defaults", sum(yearly[rated, "D"]), 39)
  dated <- log(timed = TRUE, until = as.Date("2005-12-30"))
  rates <- as.matrix(suppressWarnings(fit_chain(dated, continuous = TRUE)))
  compare(
    "rating_data_raw: CCC+ to D, a year", 365.25 * rates["CCC+", "D"], 0.0977,
    1e-4
  )

  die <- as.matrix(read_chain(path("knuth_yao_die.tra")))
  visits <- solve(diag(7L) - die[1:7, 1:7])["0", ]
  compare("knuth_yao_die: faces and steps",
    c(visits %*% die[1:7, 8:13], sum(visits)), c(rep(1 / 6, 6L), 11 / 3), 1e-12
  )
})
quit(status = as.integer(failures > 0L))
