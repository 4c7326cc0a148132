#include "files/charset.h"

#include <fmt/format.h>
#include <iconv.h>
#include <utf8cpp/utf8.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <iterator>
#include <span>
#include <vector>

#include "base/error.h"
#include "base/text.h"

namespace banyan {
namespace {

/// Moves all that it can from `input` to `output`, and returns the `errno` that stopped it, or 0. Without input, it
/// ends the text and returns to the first state.
int run_iconv(iconv_t converter, std::string_view* input, std::string& output) {
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): iconv only reads it.
  char* next = input != nullptr ? const_cast<char*>(input->data()) : nullptr;
  std::size_t left = input != nullptr ? input->size() : 0;
  int error = 0;
  do {
    std::array<char, 32 << 10> buffer;
    char* end = buffer.data();
    std::size_t room = buffer.size();
    error = iconv(converter, &next, &left, &end, &room) == static_cast<std::size_t>(-1) ? errno : 0;
    output.append(buffer.data(), end);
  } while (error == E2BIG);
  if (input != nullptr) input->remove_prefix(input->size() - left);
  return error;
}

struct SpeltCharacter {
  std::string bytes;
  std::string text;
};

}  // namespace

Charset::Charset(std::string name)
    : name_(std::move(name)), decoder_(open("UTF-8", name_)), encoder_(open(name_, "UTF-8")) {}

Charset::Converter Charset::open(const std::string& to, const std::string& from) const {
  // After a slash come options, which would have iconv drop characters.
  iconv_t converter = name_.find('/') == std::string::npos ? iconv_open(to.c_str(), from.c_str()) : nullptr;
  if (converter != nullptr && reinterpret_cast<std::intptr_t>(converter) != -1) return {converter, iconv_close};
  throw Error(ErrorKind::refused, fmt::format("iconv does not know the file's encoding, {}", printable(name_)),
              "Correct its working-tree-encoding in git's attributes. `iconv -l` lists the names.");
}

// The five unassigned bytes stand for themselves, so that any line at all can be decoded and encoded again.
bool Charset::is_gap(char32_t value) const {
  return name_ == windows_1252 && std::u32string_view(U"\x81\x8D\x8F\x90\x9D").find(value) != std::u32string_view::npos;
}

std::string Charset::decode(std::string_view bytes) {
  const std::string text = decode_piece(bytes);
  return text + decode_piece({});
}

std::string Charset::decode_piece(std::string_view bytes) {
  const std::string joined = std::exchange(waiting_, {}).append(bytes);
  std::string text;
  for (std::string_view rest = joined; !rest.empty();) {
    const int error = run_iconv(decoder_.get(), &rest, text);
    if (error == EINVAL && !bytes.empty()) {
      waiting_ = rest;
      break;
    }
    if (rest.empty()) break;
    const auto byte = static_cast<unsigned char>(rest.front());
    utf8::append(is_gap(byte) ? byte : U'\uFFFD', std::back_inserter(text));
    const std::size_t unit_size = encode("\n\n").size() - encode("\n").size();
    rest.remove_prefix(std::min(unit_size, rest.size()));
  }
  if (bytes.empty()) run_iconv(decoder_.get(), nullptr, text);
  return text;
}

std::string Charset::encode(std::string_view text) {
  const std::string valid = valid_utf8(text);
  std::string bytes;
  for (std::string_view rest = valid; !rest.empty() && run_iconv(encoder_.get(), &rest, bytes) != 0;) {
    const auto* end = rest.begin();
    const char32_t character = utf8::next(end, rest.end());
    if (!is_gap(character)) {
      run_iconv(encoder_.get(), nullptr, bytes);
      throw Error(ErrorKind::refused,
                  fmt::format("the file is {}, which has no character {}", name_, std::string_view(rest.begin(), end)),
                  "Nothing was changed. Use an escape for it, or convert the file to UTF-8 first.");
    }
    bytes += static_cast<char>(character);
    rest = {end, rest.end()};
  }
  run_iconv(encoder_.get(), nullptr, bytes);
  return bytes;
}

std::string Charset::encode_like(std::string_view text, std::string_view model) {
  const std::string decoded = decode(model);
  std::string_view unconverted = decoded;
  std::string again;
  run_iconv(encoder_.get(), &unconverted, again);
  run_iconv(encoder_.get(), nullptr, again);
  if (again == model) return encode(text);

  std::vector<SpeltCharacter> characters(1);
  for (std::size_t at = 0; at <= model.size(); ++at) {
    characters.back().bytes += model.substr(at, 1);
    characters.back().text = decode_piece(model.substr(at, 1));
    if (!characters.back().text.empty()) characters.emplace_back();
  }
  characters.pop_back();

  std::span<const SpeltCharacter> left = characters;
  std::string_view middle = text;
  std::string bytes;
  for (; !left.empty() && middle.starts_with(left.front().text); left = left.subspan(1)) {
    bytes += left.front().bytes;
    middle.remove_prefix(left.front().text.size());
  }
  std::size_t ending = left.size();
  while (ending > 0 && middle.ends_with(left[ending - 1].text)) middle.remove_suffix(left[--ending].text.size());
  bytes += encode(middle);
  for (const SpeltCharacter& character : left.subspan(ending)) bytes += character.bytes;
  // Where an encoding shifts between states, the parts do not fit together.
  return decode(bytes + '\n') == std::string(text) + '\n' && decode(bytes + "\nA").ends_with("\nA") ? bytes
                                                                                                    : encode(text);
}

}  // namespace banyan
