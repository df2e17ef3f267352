// The text of files of histories: its chunks, and the records of FASTA.
#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include "convert.h"
#include "core/data/chunks.h"
#include "core/data/fasta.h"

namespace {

Rcpp::RawVector as_raw(std::string_view text) {
  Rcpp::RawVector bytes = Rcpp::no_init(static_cast<R_xlen_t>(text.size()));
  std::copy(text.begin(), text.end(), reinterpret_cast<char*>(bytes.begin()));
  return bytes;
}

}  // namespace

// Joins `before` and `bytes`, and cuts them after the last of the characters
// `marks` outside quotes, or at the end if they are the `last`. In a `table`
// the cut goes before any empty lines, which fread() drops at an end. Gives the
// `piece`, the number of line ends in it, `lines`, and the `rest`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_cut_chunk(const Rcpp::RawVector& before,
                         const Rcpp::RawVector& bytes, const std::string& marks,
                         const std::string& separators, bool last, bool table) {
  std::string joined(reinterpret_cast<const char*>(before.begin()),
                     before.size());
  joined.append(reinterpret_cast<const char*>(bytes.begin()), bytes.size());
  const std::string_view text = joined;
  std::string_view piece = text;
  if (!last) {
    piece = text.substr(0, ergodic::after_last_mark(text, marks, separators));
    if (table) piece = piece.substr(0, ergodic::after_last_filled_line(piece));
  }
  return Rcpp::List::create(
      Rcpp::Named("piece") = as_raw(piece),
      Rcpp::Named("lines") =
          static_cast<double>(std::count(piece.begin(), piece.end(), '\n')),
      Rcpp::Named("rest") = as_raw(text.substr(piece.size())));
}

// ergodic::FastaRecords, with each letter as its code in `letters`: the
// distinct ones, in order of first appearance.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_read_fasta(const char* text, int skip, bool continues) {
  const ergodic::FastaRecords records =
      ergodic::read_fasta(text, skip, continues);
  Rcpp::IntegerVector codes =
      Rcpp::no_init(static_cast<R_xlen_t>(records.letters.size()));
  std::array<int, 256> code_of = {};
  std::vector<std::string> letters;
  int* out = codes.begin();
  for (const char letter : records.letters) {
    int& code = code_of[static_cast<unsigned char>(letter)];
    if (code == 0) {
      letters.emplace_back(1, letter);
      code = static_cast<int>(letters.size());
    }
    *out++ = code;
  }
  return Rcpp::List::create(
      Rcpp::Named("codes") = codes, Rcpp::Named("letters") = letters,
      Rcpp::Named("lengths") =
          std::vector<double>(records.lengths.begin(), records.lengths.end()),
      Rcpp::Named("names") = records.names,
      Rcpp::Named("bad_line") = static_cast<double>(records.bad_line));
}
