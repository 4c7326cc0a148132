#include "chat/images.h"

#include <fmt/format.h>

#include <map>

#include "base/base64.h"
#include "base/error.h"
#include "base/ids.h"
#include "base/text.h"
#include "prompt/image.h"
#include "store/database.h"

namespace banyan {

std::vector<PromptImage> store_images(Database& database, const std::string& session,
                                      const std::vector<std::string>& given) {
  std::vector<PromptImage> images;
  std::map<std::string, std::string> unstored;
  std::size_t total = 0;
  for (const std::string& each : given) {
    const bool stored = each.starts_with("i-");
    std::string bytes = stored ? image_bytes(database, session, each) : from_base64(each).value_or("");
    if (image_type(bytes).empty()) {
      throw Error(ErrorKind::usage, fmt::format("attachment {} is no PNG, JPEG, GIF or WebP image", images.size() + 1),
                  "Convert it, or put the file in one of the roots and mention it with @.");
    }
    total += bytes.size();
    if (total > prompt_images_limit || given.size() > most_prompt_images) {
      throw Error(ErrorKind::refused,
                  fmt::format("a prompt takes at most {} images, of {} together", most_prompt_images,
                              human_size(prompt_images_limit)),
                  "Send fewer, or make them smaller.");
    }
    images.push_back({stored ? each : new_id('i'), std::string(image_type(bytes)), bytes.size()});
    if (!stored) unstored[images.back().id] = std::move(bytes);
  }
  for (auto& [id, bytes] : unstored) {
    database.execute("INSERT INTO chat_images (session, id, bytes) VALUES (?, ?, ?)", {session, id, std::move(bytes)});
  }
  return images;
}

std::string image_bytes(Database& database, const std::string& session, const std::string& id) {
  std::string bytes = database.value("SELECT bytes FROM chat_images WHERE session = ? AND id = ?", {session, id});
  if (bytes.empty()) {
    throw Error(ErrorKind::not_found, fmt::format("session {} has no image {}", session, utf8_prefix(id, 40)),
                "Attach it again.");
  }
  return bytes;
}

void copy_images(Database& database, const std::string& from, const std::string& to) {
  database.execute(
      "INSERT INTO chat_images (session, id, bytes) SELECT ?, id, bytes FROM chat_images WHERE session = ?",
      {to, from});
}

}  // namespace banyan
