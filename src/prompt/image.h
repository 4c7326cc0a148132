#pragma once

#include <cstddef>
#include <string_view>

namespace banyan {

/// For all the images that come with one prompt, and again for those that it mentions.
inline constexpr std::size_t prompt_images_limit = 20'000'000;

/// The media type of a PNG, JPEG, GIF or WebP image, which are those that models take. Empty for anything else.
std::string_view image_type(std::string_view bytes);

}  // namespace banyan
