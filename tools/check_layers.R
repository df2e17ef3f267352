# Fails if a call in R/ or an include in src/core points the wrong way, if
# files of R/ call one another in a circle, if two define the same name, or if
# a verb asks what kind a model is. Run it from the project's root.

# Each folder of the core, and the folders that it builds on directly.
core_layers <- list(
  support = character(),
  random = "support",
  chain = "random",
  data = "chain",
  solve = "chain",
  spectrum = "solve",
  bounds = "spectrum",
  resampling = "random",
  model = "spectrum",
  forecast = "model",
  panel = "chain",
  fit = "panel",
  examine = c("fit", "resampling"),
  identity = c("model", "resampling"),
  minimax = "chain",
  rearrange = c("chain", "resampling"),
  two_sample = c("identity", "rearrange"),
  reversibility = "rearrange",
  equivalence = "chain",
  monitor = "model",
  transport = "solve",
  "transport/exact" = "transport",
  "transport/somcot" = "transport"
)

# Each prefix in R/, likewise. Files without one belong to an export.
r_layers <- list(
  base = character(),
  io = "base",
  time = "io",
  counts = "time",
  model = "counts",
  test = "model",
  distance = "model",
  export = c("test", "distance")
)

# `layer` (string) and all that lies under it in `layers` (list).
usable <- function(layer, layers) {
  unique(c(layer, unlist(lapply(layers[[layer]], usable, layers))))
}

wrong_includes <- function(file) {
  if (!dirname(file) %in% names(core_layers)) {
    return(paste0(file, ": its folder is not among the layers"))
  }
  lines <- readLines(file.path("src/core", file))
  includes <- lines[startsWith(lines, "#include")]
  folders <- dirname(sub(".*\"core/(.*)\".*", "\\1", includes))
  wrong <- ifelse(grepl("\"", includes),
    !folders %in% usable(dirname(file), core_layers),
    grepl("<(R[A-Za-z_]*[./]|iostream|cstdio)", includes)
  )
  sprintf("%s: %s", file, includes[wrong])
}

# A row for each `name` that the file `from` uses and the file `to` defines.
# Only the top-level assignments of `files` (character, in R/) are read.
r_calls <- function(files) {
  code <- lapply(file.path("R", files), function(file) {
    Filter(function(x) is.call(x) && x[[1L]] == "<-", parse(file))
  })
  defined <- lapply(code, vapply, function(x) as.character(x[[2L]]), "")
  home <- stats::setNames(rep(files, lengths(defined)), unlist(defined))
  twice <- names(home)[duplicated(names(home))]
  if (length(twice) > 0L) stop("Defined twice in R/: ", toString(twice))
  used <- lapply(code, function(assignments) {
    intersect(names(home), unlist(lapply(assignments, function(x) {
      codetools::findGlobals(as.function(list(x[[3L]])))
    })))
  })
  calls <- data.frame(from = rep(files, lengths(used)), name = unlist(used))
  calls$to <- home[calls$name]
  calls[calls$from != calls$to, ]
}

r_layer <- function(files) {
  prefix <- sub("-.*", "", files)
  ifelse(prefix %in% names(r_layers), prefix, "export")
}

# Which of `calls` (from r_calls()) lie on a circle of `files` (character)?
on_circle <- function(calls, files) {
  reach <- table(factor(calls$from, files), factor(calls$to, files)) > 0
  for (i in seq_len(ceiling(log2(length(files))))) {
    reach <- reach | reach %*% reach > 0
  }
  reach[cbind(calls$to, calls$from)]
}

# The files that may know the kinds of model: the model layer, and the exports
# that make each kind. Any other has only the generics of model-generics.R.
model_files <- paste0(
  "^(model-|chain_mixture|fit_(hidden|mixture)|",
  "(markov|varying|higher_order|continuous|hidden|fit)_chain)"
)
kind_names <- c(
  "\"ergodic_([a-z_]+_chain|regression|mixture)\"",
  "(model|chain|reference|fit)(\\$|\\[\\[\")(rates|chains|fun|emission)\\b"
)

kind_tests <- function(file) {
  lines <- readLines(file.path("R", file))
  asks <- grepl(paste(kind_names, collapse = "|"), lines) &
    !grepl("^ *#", lines)
  sprintf("R/%s:%d asks what kind a model is", file, which(asks))
}

files <- setdiff(list.files("R"), "RcppExports.R")
calls <- r_calls(files)
upward <- !mapply(function(from, to) to %in% usable(from, r_layers),
  r_layer(calls$from), r_layer(calls$to)
)
call_text <- with(calls, sprintf("R/%s uses %s of R/%s", from, name, to))
namespace <- parseNamespaceFile(basename(getwd()), "..")
owners <- c(namespace$exports, namespace$S3methods[, 1L], "ergodic", "data")
owner <- sub("(-.*)?\\.R$", "", files)
stray <- r_layer(files) == "export" & !owner %in% owners

broken <- c(
  unlist(lapply(
    list.files("src/core", "\\.(h|cpp)$", recursive = TRUE), wrong_includes
  )),
  unlist(
    lapply(grep(model_files, files, invert = TRUE, value = TRUE), kind_tests)
  ),
  sprintf("R/%s is named after no layer and no export", files[stray]),
  sprintf("%s, from a higher layer", call_text[upward]),
  sprintf("%s, on a circle", call_text[!upward & on_circle(calls, files)])
)
writeLines(broken)
quit(status = as.integer(length(broken) > 0L))
