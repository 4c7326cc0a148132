#include "symbols/source.h"

#include <cerrno>
#include <system_error>

#include "base/error.h"
#include "base/text.h"
#include "files/charset.h"
#include "files/encoding.h"

namespace banyan {
namespace {

constexpr std::uint64_t largest_source = 32 << 20;
constexpr std::size_t binary_probe_size = 8192;

std::string condensed(std::string_view line, std::size_t width) {
  std::string text;
  for (const char byte : trim(line)) {
    const bool blank = static_cast<unsigned char>(byte) <= ' ';
    if (!blank || !text.ends_with(' ')) text += blank ? ' ' : byte;
    if (text.size() > width) break;
  }
  if (text.size() > width) return valid_utf8(utf8_prefix(text, width - 3)) + "...";
  if (text.ends_with(" {")) text.resize(text.size() - 2);
  return valid_utf8(text);
}

}  // namespace

std::string read_source(const Fd& root, const std::string& path, std::string_view declared_encoding) {
  const Fd file = try_open_beneath(root, path, OpenAs::input);
  if (!file && means_gone(errno)) return {};
  if (!file) throw Error(ErrorKind::failed, std::generic_category().message(errno));
  const FileStatus status = status_of(file);
  if (status.type != FileType::file) return {};

  std::string content(status.size > largest_source ? binary_probe_size : status.size, '\0');
  content.resize(read_at(file, 0, content));
  const FileStart start = examine_start(content, declared_encoding);
  if (start.binary) return {};
  if (status.size > largest_source) throw Error(ErrorKind::failed, "over 32 MB");
  content.erase(0, start.bom_size);
  return start.charset.empty() ? std::move(content) : Charset(start.charset).decode(content);
}

void read_lines(const Fd& root, const std::string& path, std::string_view declared_encoding,
                std::map<std::uint32_t, std::string>& lines, std::size_t width) {
  std::string content;
  try {
    content = read_source(root, path, declared_encoding);
  } catch (const Error&) {
    return;  // it changed this instant, and the next question will say how
  }
  std::string_view rest = content;
  std::uint32_t current = 1;
  for (auto& [number, text] : lines) {
    for (; current < number && !rest.empty(); ++current) {
      rest.remove_prefix(std::min(rest.find('\n'), rest.size() - 1) + 1);
    }
    text = condensed(rest.substr(0, rest.find('\n')), width);
  }
}

}  // namespace banyan
