#include "core/data/quotes.h"

#include <algorithm>
#include <vector>

namespace ergodic {

namespace {

constexpr std::size_t kNowhere = std::string_view::npos;
constexpr std::string_view kUsualSeparators = ",;\t| ";
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// Calls take(piece) on `input` from its start, for as long as it gives true.
template <typename Take>
void read_pieces(std::istream& input, const Take& take) {
  input.clear();
  input.seekg(0);
  std::vector<char> buffer(1 << 16);
  for (bool first = true; input.good(); first = false) {
    input.read(buffer.data(), static_cast<std::streamsize>(buffer.size()));
    std::string_view piece(buffer.data(), input.gcount());
    if (first && piece.substr(0, 3) == kByteOrderMark) piece.remove_prefix(3);
    if (!take(piece)) return;
  }
}

// The line of `input` that has `position` bytes before it.
std::int64_t line_at(std::istream& input, std::int64_t position) {
  std::int64_t feeds = 0;
  std::int64_t returns = 0;
  read_pieces(input, [&](std::string_view piece) {
    piece = piece.substr(0, position);
    position -= static_cast<std::int64_t>(piece.size());
    feeds += std::count(piece.begin(), piece.end(), '\n');
    returns += std::count(piece.begin(), piece.end(), '\r');
    return position > 0;
  });
  return 1 + (feeds > 0 ? feeds : returns);
}

// `text`, rewritten by append(run, is_quoted, result) for each of its runs.
template <typename Append>
std::string rewrite(std::string_view text, const Append& append) {
  std::string result;
  result.reserve(text.size());
  std::size_t done = 0;
  QuoteScanner scanner(kUsualSeparators);
  scanner.feed(text, [&](std::string_view run, std::int64_t before) {
    const auto begin = static_cast<std::size_t>(before);
    if (begin > done) append(text.substr(done, begin - done), true, result);
    append(run, false, result);
    done = begin + run.size();
  });
  if (done < text.size()) append(text.substr(done), !scanner.is_open(), result);
  return result;
}

}  // namespace

QuoteScanner::QuoteScanner(std::string_view separators)
    : padding_(separators.find(' ') == kNowhere ? " " : "") {
  for (const char byte : std::string(separators) + "\n\r") {
    field_ends_.set(static_cast<unsigned char>(byte));
  }
}

// Only the first and last bytes of a text without quotes matter, apart from
// padding, so most of a file is passed over at the speed of a search.
void QuoteScanner::follow(std::string_view unquoted) {
  const std::size_t first = unquoted.find_first_not_of(padding_);
  if (first == kNowhere) return;
  if (place_ == Place::kClosed && !ends_field(unquoted[first]) && !stray_at_) {
    stray_at_ = opened_at_;
  }
  const char last = unquoted[unquoted.find_last_not_of(padding_)];
  place_ = ends_field(last) ? Place::kStart : Place::kPlain;
}

std::size_t QuoteScanner::find_opening(std::string_view piece,
                                       std::size_t from) {
  while (true) {
    const std::size_t quote = piece.find('"', from);
    follow(piece.substr(from, quote - from));
    if (quote == kNowhere || place_ == Place::kStart) return quote;
    follow("\"");
    from = quote + 1;
  }
}

void QuoteScanner::feed(std::string_view piece, const Visit& outside) {
  const std::int64_t before = position_;
  position_ += static_cast<std::int64_t>(piece.size());
  for (std::size_t at = 0; at < piece.size(); ++at) {
    if (place_ == Place::kQuoted) {
      at = piece.find('"', at);
      if (at == kNowhere) return;
      // Where every field is quoted, the next one opens two bytes later.
      if (!outside && at + 2 < piece.size() && piece[at + 2] == '"' &&
          ends_field(piece[at + 1])) {
        at += 2;
        opened_at_ = before + static_cast<std::int64_t>(at);
      } else {
        place_ = Place::kQuote;
      }
    } else if (place_ == Place::kQuote && piece[at] == '"') {
      place_ = Place::kQuoted;
    } else {
      if (place_ == Place::kQuote) place_ = Place::kClosed;
      const std::size_t opening = find_opening(piece, at);
      if (outside && opening > at) {
        outside(piece.substr(at, opening - at),
                before + static_cast<std::int64_t>(at));
      }
      if (opening == kNowhere) return;
      at = opening;
      opened_at_ = before + static_cast<std::int64_t>(at);
      place_ = Place::kQuoted;
    }
  }
}

std::int64_t stray_quote_line(std::istream& input, char separator, bool whole) {
  QuoteScanner scanner({&separator, 1});
  read_pieces(input, [&](std::string_view piece) {
    scanner.feed(piece);
    return !scanner.stray_at();
  });
  if (const auto stray = scanner.stray_at()) return line_at(input, *stray);
  return whole && scanner.is_open() ? line_at(input, scanner.opened_at()) : 0;
}

std::int64_t first_wide_line(std::istream& input, char separator,
                             std::int64_t skip, std::int64_t width) {
  std::int64_t line = 1;
  std::int64_t fields = 1;
  std::int64_t found = 0;
  const auto count = [&](std::string_view run, std::int64_t /*before*/) {
    char previous = '"';
    for (const char byte : run) {
      if (byte == '\n') {
        ++line;
        fields = 1;
      } else if (byte == separator &&
                 (byte != ' ' || (previous != ' ' && previous != '\n'))) {
        if (++fields > width && line > skip && found == 0) found = line;
      }
      previous = byte;
    }
  };
  QuoteScanner scanner({&separator, 1});
  read_pieces(input, [&](std::string_view piece) {
    scanner.feed(piece, count);
    return found == 0;
  });
  return found;
}

std::string mask_quoted(std::string_view text) {
  return rewrite(text, [](std::string_view run, bool quoted, std::string& out) {
    out += quoted ? "q" : run;
  });
}

std::string replace_unquoted(std::string_view text, std::string_view from,
                             std::string_view to) {
  return rewrite(text,
                 [&](std::string_view run, bool quoted, std::string& out) {
                   for (std::size_t at = quoted ? kNowhere : run.find(from);
                        at != kNowhere; at = run.find(from)) {
                     out.append(run.substr(0, at)).append(to);
                     run.remove_prefix(at + from.size());
                   }
                   out += run;
                 });
}

std::string unify_line_ends(std::string_view text) {
  return rewrite(text, [](std::string_view run, bool quoted, std::string& out) {
    for (std::size_t at = quoted ? kNowhere : run.find('\r'); at != kNowhere;
         at = run.find('\r')) {
      const std::size_t end =
          std::min(run.find_first_not_of('\r', at), run.size());
      out += run.substr(0, at);
      if (run.substr(end, 1) != "\n") out.append(end - at, '\n');
      run.remove_prefix(end);
    }
    out += run;
  });
}

}  // namespace ergodic
