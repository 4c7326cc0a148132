#include "base/time.h"

#include <array>
#include <chrono>
#include <ctime>

#include "base/text.h"

namespace banyan {

Timestamp now() {
  using namespace std::chrono;
  return duration_cast<milliseconds>(system_clock::now().time_since_epoch()).count();
}

std::string iso_time(Timestamp time) {
  const std::time_t seconds = time / 1000;
  std::tm parts{};
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%FT%TZ", gmtime_r(&seconds, &parts))};
}

std::string time_ago(Timestamp time) {
  const auto minutes = (now() - time) / 60'000;
  if (minutes < 1) return "just now";
  if (minutes < 60) return counted(minutes, "minute") + " ago";
  if (minutes < 48 * 60) return counted(minutes / 60, "hour") + " ago";
  return counted(minutes / 60 / 24, "day") + " ago";
}

}  // namespace banyan
