test_that("blocks make up the file, and a short one is refused at its end", {
  all_blocks <- function(file) {
    read <- block_reader(new_source(file, "UTF-8", environment()))
    rawToChar(c(read(5), read(2^20)))
  }
  lines <- long_lines(50L)
  for (ext in c("csv", "csv.gz")) {
    file <- text_file(lines, ext = ext)
    expect_identical(all_blocks(file), paste0(lines, "\n", collapse = ""))
  }
  writeBin(readBin(file, raw(), file.size(file) - 30), file)
  expect_refusal(all_blocks(file), "file", "cut short")
})
