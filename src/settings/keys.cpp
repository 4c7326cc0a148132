#include "settings/keys.h"

#include <array>

namespace banyan {

std::span<const SettingKey> user_setting_keys() {
  static constexpr auto keys = std::to_array<SettingKey>({
      {"agent", SettingType::text},
      {"approve", SettingType::text},
      {"notify", SettingType::text},
      {"editor", SettingType::text},
      {"agents.*.all_roots", SettingType::flag},
      {"agents.*.variables", SettingType::list},
      {"chat.start_timeout", SettingType::number},
      {"chat.silence_notice", SettingType::number},

      {"team.max_members", SettingType::number},
      {"team.max_depth", SettingType::number},
      {"team.max_turns", SettingType::number},
      {"team.idle_timeout", SettingType::number},

      {"checkpoints.max_file_mb", SettingType::number},
      {"checkpoints.max_root_mb", SettingType::number},
      {"checkpoints.rebuildable", SettingType::list},
      {"checkpoints.max_store_mb", SettingType::number},
      {"checkpoints.keep_days", SettingType::number},
      {"checkpoints.keep_count", SettingType::number},
      {"checkpoints.long_run", SettingType::number},

      {"directions.spare", SettingType::flag},
      {"directions.branch", SettingType::text},

      {"forges.github", SettingType::list},
      {"forges.gitlab", SettingType::list},
      {"forges.gitea", SettingType::list},

      {"merge.mediator_timeout", SettingType::number},
      {"merge.verify_timeout", SettingType::number},

      {"sandbox.read", SettingType::list},
      {"sandbox.write", SettingType::list},
      {"sandbox.sockets", SettingType::list},
      {"sandbox.variables", SettingType::list},
      {"sandbox.hide", SettingType::list},
      {"sandbox.hosts", SettingType::list},
      {"sandbox.network", SettingType::flag},
      {"sandbox.landlock", SettingType::flag},
  });
  return keys;
}

std::span<const SettingKey> project_setting_keys() {
  static constexpr auto keys = std::to_array<SettingKey>({
      {"commands.setup", SettingType::text},
      {"commands.diagnostics", SettingType::text},
      {"commands.build", SettingType::text},
      {"commands.dev", SettingType::text},
      {"commands.test", SettingType::text},
      {"commands.verify", SettingType::text},
  });
  return keys;
}

}  // namespace banyan
