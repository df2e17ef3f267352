// Quotes and decimals in the text of files. core/data documents each function.
#include <sys/stat.h>

#include <fstream>
#include <memory>
#include <sstream>
#include <string>
#include <string_view>

#include "convert.h"
#include "core/data/decimals.h"
#include "core/data/quotes.h"

namespace {

// `input` itself, or the file that it names.
std::unique_ptr<std::istream> open_input(const std::string& input,
                                         bool is_file) {
  if (is_file) return std::make_unique<std::ifstream>(input, std::ios::binary);
  return std::make_unique<std::istringstream>(input);
}

// edit(string) for each string of `text`, which is in UTF-8.
template <typename Edit>
Rcpp::CharacterVector edit_each(const Rcpp::CharacterVector& text,
                                const Edit& edit) {
  Rcpp::CharacterVector edited(text.size());
  for (R_xlen_t at = 0; at < text.size(); ++at) {
    const std::string one = edit(CHAR(STRING_ELT(text, at)));
    SET_STRING_ELT(edited, at, Rf_mkCharCE(one.c_str(), CE_UTF8));
  }
  return edited;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
double cpp_stray_quote_line(const std::string& input, bool is_file,
                            char separator, bool whole) {
  return static_cast<double>(
      ergodic::stray_quote_line(*open_input(input, is_file), separator, whole));
}

// [[Rcpp::export(rng = false)]]
double cpp_wide_line(const std::string& input, bool is_file, char separator,
                     int skip, int width) {
  return static_cast<double>(ergodic::first_wide_line(
      *open_input(input, is_file), separator, skip, width));
}

// [[Rcpp::export(rng = false)]]
Rcpp::CharacterVector cpp_mask_quoted(const Rcpp::CharacterVector& text) {
  return edit_each(text, ergodic::mask_quoted);
}

// [[Rcpp::export(rng = false)]]
Rcpp::CharacterVector cpp_unify_line_ends(const Rcpp::CharacterVector& text) {
  return edit_each(text, ergodic::unify_line_ends);
}

// [[Rcpp::export(rng = false)]]
Rcpp::CharacterVector cpp_replace_unquoted(const Rcpp::CharacterVector& text,
                                           const std::string& from,
                                           const std::string& to) {
  ergodic::require(!from.empty(), "There is nothing to replace.");
  return edit_each(text, [&](std::string_view one) {
    return ergodic::replace_unquoted(one, from, to);
  });
}

// NA where the text is not a decimal.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_parse_decimals(const Rcpp::CharacterVector& text) {
  Rcpp::NumericVector values(text.size());
  for (R_xlen_t at = 0; at < text.size(); ++at) {
    values[at] =
        ergodic::parse_decimal(CHAR(STRING_ELT(text, at))).value_or(NA_REAL);
  }
  return values;
}

// Is `path` a folder, a pipe or a device? R cannot tell the last two from
// files.
// [[Rcpp::export(rng = false)]]
bool cpp_is_special_file(const std::string& path) {
  struct stat status = {};
  return stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode);
}
