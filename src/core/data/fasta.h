// FASTA: records of letters, each under a heading that begins with ">". A line
// that begins with ";" is a comment.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ergodic {

struct FastaRecords {
  // The letters of all the records, without spaces and line ends.
  std::string letters;
  // For each record: the number of its letters, and its heading's first word.
  std::vector<std::int64_t> lengths;
  std::vector<std::string> names;
  // The line, from 1, that stopped the reading, or 0. It lies above the first
  // heading, or holds something other than letters and the marks * . ? -
  std::int64_t bad_line = 0;
};

// Reads `text` below `skip` lines. If it `continues` a record from an earlier
// text, the first record is the rest of that one, and has no name.
FastaRecords read_fasta(std::string_view text, std::int64_t skip,
                        bool continues);

}  // namespace ergodic
