#include "core/data/fasta.h"

#include <algorithm>

namespace ergodic {
namespace {

constexpr std::string_view kSpaces = " \t\r";

std::string_view without_indent(std::string_view line) {
  return line.substr(std::min(line.find_first_not_of(kSpaces), line.size()));
}

bool is_letter(char byte) {
  return (byte >= 'A' && byte <= 'Z') || (byte >= 'a' && byte <= 'z') ||
         byte == '*' || byte == '.' || byte == '?' || byte == '-';
}

// Adds `line` to the last record. False if it cannot be part of one.
bool add_letters(std::string_view line, FastaRecords& records) {
  if (records.lengths.empty()) return false;
  const std::size_t before = records.letters.size();
  for (const char byte : line) {
    if (is_letter(byte)) {
      records.letters += byte;
    } else if (kSpaces.find(byte) == std::string_view::npos) {
      return false;
    }
  }
  records.lengths.back() +=
      static_cast<std::int64_t>(records.letters.size() - before);
  return true;
}

}  // namespace

FastaRecords read_fasta(std::string_view text, std::int64_t skip,
                        bool continues) {
  FastaRecords records;
  records.letters.reserve(text.size());
  const auto begin_record = [&](std::string_view heading) {
    records.lengths.push_back(0);
    records.names.emplace_back(
        heading.substr(0, heading.find_first_of(kSpaces)));
  };
  if (continues) begin_record("");
  for (std::int64_t number = 1; !text.empty(); ++number) {
    const std::size_t end = std::min(text.find('\n'), text.size());
    const std::string_view line = without_indent(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
    if (number <= skip || line.empty() || line[0] == ';') continue;
    if (line[0] == '>') {
      begin_record(without_indent(line.substr(1)));
    } else if (!add_letters(line, records)) {
      records.bad_line = number;
      break;
    }
  }
  return records;
}

}  // namespace ergodic
