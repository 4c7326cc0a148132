#include "cli/image_input.h"

#include <fcntl.h>

#include <algorithm>
#include <charconv>

#include "base/error.h"
#include "base/text.h"
#include "os/process.h"
#include "prompt/image.h"

namespace banyan {
namespace {

constexpr std::size_t longest_drop = 16 << 10;

/// As a shell would split it, without expanding anything.
std::vector<std::string> dropped_words(std::string_view text) {
  std::vector<std::string> words(1);
  char quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\\' && quote != '\'' && i + 1 < text.size()) {
      words.back() += text[++i];
    } else if (quote == 0 ? text[i] == '\'' || text[i] == '"' : text[i] == quote) {
      quote = quote == 0 ? text[i] : '\0';
    } else if (quote == 0 && (text[i] == ' ' || text[i] == '\n')) {
      words.emplace_back();
    } else {
      words.back() += text[i];
    }
  }
  std::erase(words, "");
  return words;
}

std::string path_of_url(std::string_view word) {
  if (!word.starts_with("file://")) return std::string(word);
  word.remove_prefix(std::min(word.find('/', 7), word.size()));
  std::string path;
  for (std::size_t i = 0; i < word.size(); ++i) {
    unsigned char byte = word[i];
    const char* digits = word.data() + i + 1;
    if (byte == '%' && i + 2 < word.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2) i += 2;
    path += static_cast<char>(byte);
  }
  return path;
}

bool is_image_file(const fs::path& path) try {
  std::error_code missing;
  if (!fs::is_regular_file(path, missing)) return false;
  std::string start(12, '\0');
  start.resize(read_some(open_file(path, O_RDONLY).get(), start));
  return !image_type(start).empty();
} catch (const Error&) {
  return false;
}

}  // namespace

std::string read_image(const fs::path& path) {
  auto bytes = read_file(path, prompt_images_limit);
  if (!bytes) throw Error(ErrorKind::not_found, "there is no file " + path.string());
  if (image_type(*bytes).empty()) throw Error(ErrorKind::usage, path.string() + " is no PNG, JPEG, GIF or WebP image");
  return std::move(*bytes);
}

std::vector<fs::path> dropped_images(std::string_view pasted, const Caller& caller) {
  pasted = trim(pasted);
  if (pasted.size() > longest_drop) return {};
  const auto lines = split(pasted, '\n');
  for (const auto& words : {std::vector<std::string>(lines.begin(), lines.end()), dropped_words(pasted)}) {
    std::vector<fs::path> paths;
    for (const std::string& word : words) {
      const std::string path = path_of_url(word);
      if (!path.starts_with('/') && !path.starts_with("~/")) break;
      if (is_image_file(caller.absolute(path))) paths.push_back(caller.absolute(path));
    }
    if (paths.size() == words.size()) return paths;
  }
  return {};
}

std::string clipboard_image(const Caller& caller) {
  const std::vector<std::vector<std::string>> readers{
      {"wl-paste", "--no-newline", "--type", "image"},
      {"xclip", "-selection", "clipboard", "-out", "-target", "image/png"}};
  bool installed = false;
  for (const auto& argv : readers) {
    if (!find_program(argv.front(), caller.env)) continue;
    installed = true;
    ProcessResult pasted = run_process({.argv = argv, .env = caller.env},
                                       {.timeout = std::chrono::seconds(5), .output_limit = prompt_images_limit});
    if (pasted.truncated)
      throw Error(ErrorKind::refused, "the clipboard's image is over " + human_size(prompt_images_limit));
    if (pasted.status == 0 && !image_type(pasted.out).empty()) return std::move(pasted.out);
  }
  throw Error(ErrorKind::not_found,
              installed ? "the clipboard holds no image" : "pasting an image needs wl-paste or xclip",
              "You can also drop an image's file here, or name it with /image.");
}

}  // namespace banyan
