#pragma once

#include <boost/describe.hpp>
#include <string>
#include <vector>

namespace banyan {

class Database;

inline constexpr std::size_t most_prompt_images = 20;

/// An image that came with a prompt. Its bytes are stored apart from the transcript, which clients read whole.
struct PromptImage {
  std::string id;
  std::string type;
  std::size_t size = 0;
};
BOOST_DESCRIBE_STRUCT(PromptImage, (), (id, type, size));

/// Each is base64, or the id of an image that the session has. Stores none if one is refused.
std::vector<PromptImage> store_images(Database& database, const std::string& session,
                                      const std::vector<std::string>& given);

/// Throws if the session has none with this id.
std::string image_bytes(Database& database, const std::string& session, const std::string& id);

void copy_images(Database& database, const std::string& from, const std::string& to);

}  // namespace banyan
