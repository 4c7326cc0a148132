#include "checkpoint/checkpoints.h"

namespace banyan {

struct Checkpoints::State {
  Directories directories;
  Database& database;
  FileTables& tables;
};

Checkpoints::Checkpoints(const Directories& directories, Database& database, FileTables& tables)
    : state_(std::make_unique<State>(directories, database, tables)) {}

Checkpoints::~Checkpoints() = default;

}  // namespace banyan
