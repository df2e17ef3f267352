// The package's one account of quoted fields in delimited text.
//
// A double quote opens a field only at its start: after a line end or a
// separator, and any spaces. Inside, two quotes stand for one, and a single one
// closes the field.
#pragma once

#include <bitset>
#include <cstdint>
#include <functional>
#include <istream>
#include <optional>
#include <string>
#include <string_view>

namespace ergodic {

// Follows the quotes of a text that may come in pieces, cut anywhere.
class QuoteScanner {
 public:
  // Takes a run of bytes outside quotes, and the number of bytes before it.
  using Visit = std::function<void(std::string_view, std::int64_t)>;

  // Each character of `separators` ends a field.
  explicit QuoteScanner(std::string_view separators);

  // Reads the next `piece`, and calls `outside`, if given, on each of its
  // non-empty runs that lie outside quoted fields.
  void feed(std::string_view piece, const Visit& outside = nullptr);

  // Does the text so far stop inside a quoted field?
  [[nodiscard]] bool is_open() const { return place_ == Place::kQuoted; }

  // The number of bytes before the last quoted field.
  [[nodiscard]] std::int64_t opened_at() const { return opened_at_; }

  // The same for the first that had more text after its closing quote.
  [[nodiscard]] std::optional<std::int64_t> stray_at() const {
    return stray_at_;
  }

 private:
  // kQuote follows a quote that either closes its field or is the first of two.
  enum class Place : std::uint8_t { kStart, kPlain, kQuoted, kQuote, kClosed };

  [[nodiscard]] bool ends_field(char byte) const {
    return field_ends_[static_cast<unsigned char>(byte)];
  }
  std::size_t find_opening(std::string_view piece, std::size_t from);
  void follow(std::string_view unquoted);

  std::bitset<256> field_ends_;  // by the value of a byte
  std::string_view padding_;
  Place place_ = Place::kStart;
  std::int64_t position_ = 0;
  std::int64_t opened_at_ = 0;
  std::optional<std::int64_t> stray_at_;
};

// The line of the first quoted field that has text after its closing quote or,
// if `input` is `whole`, is never closed. 0 if there is none. `input` must be
// seekable. A byte-order mark is passed over.
std::int64_t stray_quote_line(std::istream& input, char separator, bool whole);

// The first line after `skip` others that has more than `width` fields, or 0. A
// line end inside quotes does not count, and a run of spaces separates once.
std::int64_t first_wide_line(std::istream& input, char separator,
                             std::int64_t skip, std::int64_t width);

// The rest work before the separator is known, so any usual one ends a field,
// and a quote that is never closed is ordinary text.

// `text` with each quoted field reduced to the letter q.
std::string mask_quoted(std::string_view text);

// `text` with `from`, which is not empty, replaced by `to` outside quotes.
std::string replace_unquoted(std::string_view text, std::string_view from,
                             std::string_view to);

// `text` with a line feed for each line end outside quotes. A line may end in a
// return alone, or in a line feed after any number of returns.
std::string unify_line_ends(std::string_view text);

}  // namespace ergodic
