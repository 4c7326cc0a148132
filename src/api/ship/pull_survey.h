#pragma once

#include "api/ship/forge_access.h"

namespace banyan {

/// A failed check or an open thread has an id, by which it is sent to the agent.
struct SurveyedCheck : ForgeCheck {
  Omittable<std::string> id;
};
BOOST_DESCRIBE_STRUCT(SurveyedCheck, (ForgeCheck), (id));

struct SurveyedThread : ReviewThread {
  std::string id;
};
BOOST_DESCRIBE_STRUCT(SurveyedThread, (ReviewThread), (id));

struct SurveyedPull {
  std::string name;
  std::string url;
  std::int64_t number = 0;
  std::string title;
  PullStanding state = PullStanding::unknown;
  std::vector<SurveyedCheck> checks;
  Strings approved_by;
  Strings changes_requested_by;
  std::vector<SurveyedThread> threads;
  Omittable<std::string> error;
  Omittable<std::string> hint;
  std::shared_ptr<ForgeAccess> access;
  std::shared_ptr<Forge> forge;
};
BOOST_DESCRIBE_STRUCT(SurveyedPull, (),
                      (name, url, number, title, state, checks, approved_by, changes_requested_by, threads, error,
                       hint));

struct PullSurvey {
  std::string direction;
  PullStanding state = PullStanding::merged;
  std::vector<SurveyedPull> pull_requests;  // in the order to merge them
  Strings unpublished;                      // the repositories that have work which is in no pull request
};
BOOST_DESCRIBE_STRUCT(PullSurvey, (), (direction, state, pull_requests, unpublished));

/// Asks the forges side by side, and stores what they say for the direction's card. Throws if it has no pull request.
PullSurvey survey_pulls(Request& request, const DirectionTarget& target);
std::string pull_survey_text(const PullSurvey& survey);

/// A prompt with the logs and the threads that have these ids, or with "all".
std::string findings_message(const PullSurvey& survey, const Strings& ids);

}  // namespace banyan
