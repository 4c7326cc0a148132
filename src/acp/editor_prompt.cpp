#include "acp/editor_prompt.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <charconv>

#include "acp/updates.h"
#include "base/text.h"
#include "prompt/mention.h"
#include "rpc/rpc_error.h"

namespace banyan {
namespace {

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (std::size_t at = 0; at < text.size(); ++at) {
    unsigned byte = 0;
    const std::string_view digits = text.substr(at + 1, 2);
    const bool escape =
        text[at] == '%' && std::from_chars(digits.begin(), digits.end(), byte, 16).ptr == digits.begin() + 2;
    decoded += escape ? static_cast<char>(byte) : text[at];
    if (escape) at += 2;
  }
  return decoded;
}

struct LinkedFile {
  fs::path path;  // empty if the link is to something else
  std::string lines;
};

LinkedFile linked_file(const std::string& uri) {
  static const RE2 file(R"(file:(?://(?:localhost)?)?(/[^?#]*)(?:\?[^#]*)?(?:#L(\d+)(?:[:-]L?(\d+))?)?(?:#.*)?)");
  std::string path;
  std::string first;
  std::string last;
  if (!RE2::FullMatch(uri, file, &path, &first, &last)) return {};
  return {percent_decoded(path), first.empty() ? "" : fmt::format(":{}-{}", first, last.empty() ? first : last)};
}

std::string name_of_link(const std::string& uri) {
  const LinkedFile file = linked_file(uri);
  return file.path.empty() ? uri : file.path.string() + file.lines;
}

std::string mention_of_link(const std::string& uri, const EditorPaths& paths) {
  const LinkedFile file = linked_file(uri);
  const auto found = file.path.empty() ? std::nullopt : paths.locate(file.path);
  return found ? path_mention(found->root, found->relative.native()) + file.lines : name_of_link(uri);
}

}  // namespace

EditorPrompt prompt_from_blocks(const json::array& blocks, const EditorPaths& paths) {
  EditorPrompt prompt;
  std::string embedded;
  const auto add_word = [&](const std::string& words) {
    const auto is_gap = [](char letter) { return letter == ' ' || letter == '\n'; };
    if (!prompt.text.empty() && !words.empty() && !is_gap(prompt.text.back()) && !is_gap(words.front()))
      prompt.text += ' ';
    prompt.text += words;
  };
  for (const json::value& block : blocks) {
    const std::string type = string_at(block, "type");
    const json::value& resource = member(block, "resource");
    if (type == "text") {
      add_word(string_at(block, "text"));
    } else if (type == "image") {
      prompt.images.push_back(string_at(block, "data"));
    } else if (type == "resource_link") {
      add_word(mention_of_link(string_at(block, "uri"), paths));
    } else if (type != "resource") {
      throw RpcError(RpcError::invalid_params, fmt::format("Banyan takes no content of the type \"{}\"", type));
    } else if (member(resource, "text").is_string()) {
      const std::string name = name_of_link(string_at(resource, "uri"));
      add_word(name);
      embedded += fmt::format("\n\n{}, as the editor has it:\n{}", name, code_block(string_at(resource, "text")));
    } else if (string_at(resource, "mimeType").starts_with("image/")) {
      prompt.images.push_back(string_at(resource, "blob"));
    } else {
      add_word(mention_of_link(string_at(resource, "uri"), paths));
    }
  }
  prompt.text = std::string(trim(prompt.text + embedded));
  return prompt;
}

}  // namespace banyan
