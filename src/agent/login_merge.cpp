#include "agent/login_merge.h"

#include <algorithm>

#include "base/json.h"
#include "base/text.h"

namespace banyan {
namespace {

/// Null if the text is not JSON.
json::value parsed_login(const LoginText& text) {
  json::error_code invalid;
  return json::parse(text.value_or(""), invalid);
}

/// Whether there is a string in it that is not empty, and was not there before.
bool has_gained(const json::value& value, const json::value& before = nullptr) {
  if (value == before) return false;
  if (const auto* text = value.if_string()) return !text->empty();
  if (const auto* items = value.if_array()) {
    return std::ranges::any_of(*items, [](const json::value& item) { return has_gained(item); });
  }
  return value.is_object() && std::ranges::any_of(value.get_object(), [&](const auto& entry) {
           return has_gained(entry.value(), member(before, entry.key()));
         });
}

/// The tokens of one object belong together, so those of two refreshes are never mixed.
bool has_gained_directly(const json::object& entry, const json::value& before) {
  return std::ranges::any_of(entry, [&](const auto& field) {
    return field.value().is_string() && has_gained(field.value(), member(before, field.key()));
  });
}

json::value with_gains(const json::value& baseline, const json::value& user, const json::object& copy) {
  if (!has_gained(copy, baseline)) return user;
  // If it was there before, the user has logged out.
  if (!user.is_object()) return baseline.is_object() || has_gained(user) ? user : json::value(copy);
  if (has_gained_directly(user.get_object(), baseline)) return user;
  json::object merged = user.get_object();
  for (const auto& field : copy) {
    const json::value& before = member(baseline, field.key());
    const json::value& users = member(user, field.key());
    if (field.value().is_object()) {
      json::value inner = with_gains(before, users, field.value().get_object());
      if (!inner.is_null()) merged[field.key()] = std::move(inner);
    } else if (field.value() != before && (has_gained(field.value()) || !has_gained(users))) {
      merged[field.key()] = field.value();
    }
  }
  return merged;
}

/// OpenCode fetches settings from the address of each login of this type, so a new one is more than a login.
bool adds_remote_settings(const json::object& logins, const json::value& before) {
  return std::ranges::any_of(logins, [&](const auto& login) {
    return string_at(login.value(), "type") == "wellknown" &&
           string_at(member(before, login.key()), "type") != "wellknown";
  });
}

}  // namespace

bool is_whole_login(const std::string& text) {
  return parsed_login(text).is_object() || (!trim(text).empty() && text.find('{') == std::string::npos);
}

LoginText merge_login(const LoginText& baseline, const LoginText& user, const LoginText& copy) {
  if (!copy || copy == baseline || !is_whole_login(*copy)) return user;
  const json::value users = parsed_login(user);
  const json::value copied = parsed_login(copy);
  if (!copied.is_object()) return user == baseline && users.is_null() ? copy : user;
  if (adds_remote_settings(copied.get_object(), users)) return user;
  // What is not JSON cannot be compared, so it gives way only if the user has not changed it.
  if (user && !users.is_object() && user != baseline) return user;
  const json::value merged = with_gains(parsed_login(baseline), users, copied.get_object());
  if (merged == users) return user;
  return merged == copied ? copy : json::serialize(merged);
}

}  // namespace banyan
