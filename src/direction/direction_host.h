#pragma once

namespace banyan {

class Database;
class DirectionLocks;
class FileTables;
class Spares;
class Trash;

/// What opening and removing directions need from the daemon around them.
struct DirectionHost {
  Database& database;
  DirectionLocks& locks;
  FileTables& tables;
  Spares& spares;
  Trash& trash;
};

}  // namespace banyan
