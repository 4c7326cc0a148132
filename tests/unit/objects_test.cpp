// The content store, with packs that real git has made and then spoilt ones.
#include "contents/objects.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <random>
#include <thread>

#include "base/error.h"
#include "base/ids.h"
#include "base/parallel.h"
#include "base/text.h"
#include "git/objects/pack_reader.h"
#include "git/packs.h"
#include "os/process.h"

namespace banyan {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// Does not compress.
std::string noise(std::size_t size, unsigned seed) {
  std::mt19937_64 random(seed);
  std::vector<std::uint64_t> words((size / 8) + 1);
  for (auto& word : words) word = random();
  return {reinterpret_cast<const char*>(words.data()), size};
}

class Objects : public testing::Test {
 protected:
  static constexpr std::uint64_t megabyte = 1 << 20;

  void SetUp() override {
    fs::create_directories(repository_);
    fs::create_directories(directory_);
  }
  void TearDown() override {
    store_.reset();
    fs::remove_all(base_);
  }

  ObjectStore& store() { return store_ ? *store_ : store_.emplace(directory_); }

  std::string git(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), {"git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid"});
    const auto result = run_process({arguments, repository_, {{"PATH", "/usr/bin:/bin"}, {"HOME", base_}}});
    EXPECT_EQ(result.status, 0) << result.err;
    return result.out;
  }

  fs::path write(const std::string& name, const std::string& content) const {
    std::ofstream(repository_ / name, std::ios::binary) << content;
    return repository_ / name;
  }

  void commit_and_pack() const {
    git({"add", "-A"});
    git({"commit", "-qm", "Change"});
    git({"gc", "-q", "--prune=now"});
  }

  /// 4 MB in one pack, where every second file is a delta.
  void make_repository(const std::string& hash = "sha1") {
    git({"init", "-q", "--object-format=" + hash});
    for (unsigned i = 0; i < 40; ++i) {
      contents_.push_back(noise(200'000, i / 2).insert(70'000 + i, "variant"));
      write(std::to_string(i), contents_.back());
    }
    commit_and_pack();
  }

  fs::path pack() const { return linkable_packs(repository_ / ".git").at(0).path; }

  static void spoil(const fs::path& file, std::uint64_t offset, const std::string& bytes) {
    fs::permissions(file, fs::perms::owner_write, fs::perm_options::add);
    std::fstream(file, std::ios::in | std::ios::out | std::ios::binary).seekp(offset) << bytes;
  }

  static ObjectId add_file(ObjectBatch& batch, const fs::path& file) {
    return batch.add_file(open_file(file, O_RDONLY), fs::file_size(file)).value();
  }

  ObjectId save(const std::string& content) {
    ObjectBatch batch(store());
    const ObjectId id = batch.add(content);
    batch.commit();
    return id;
  }

  std::vector<std::string> capture() {
    ObjectBatch batch(store());
    batch.adopt_packs(repository_ / ".git");
    in_parallel(contents_.size(), [&](const NextJob& next) {
      while (const auto i = next()) add_file(batch, repository_ / std::to_string(*i));
    });
    batch.commit();
    return batch.notices();
  }

  void expect_all_readable() {
    for (const auto& content : contents_) EXPECT_TRUE(store().read(ObjectId::of(content)) == content);
  }

  /// Without the log, which holds pages a second time.
  std::uint64_t own_bytes() {
    store_.reset();
    return store().usage().own_bytes;
  }

  /// Runs `work` in a process of its own, where the store's directory is a file system of that size.
  void on_own_disk(const std::string& size, const std::function<void()>& work) {
    const std::string user = fmt::format("0 {} 1", geteuid());
    const std::string group = fmt::format("0 {} 1", getegid());
    const pid_t child = fork();
    if (child == 0) {
      EXPECT_EQ(unshare(CLONE_NEWUSER | CLONE_NEWNS), 0);
      std::ofstream("/proc/self/setgroups") << "deny";
      std::ofstream("/proc/self/uid_map") << user;
      std::ofstream("/proc/self/gid_map") << group;
      if (!HasFailure()) {
        EXPECT_EQ(mount("tmpfs", directory_.c_str(), "tmpfs", 0, ("size=" + size).c_str()), 0);
      }
      if (!HasFailure()) {
        EXPECT_NO_THROW(work());
      }
      std::fflush(stdout);
      _exit(HasFailure() ? 1 : 0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
  }

  fs::path base_ = fs::canonical(fs::temp_directory_path()) / ("banyan-objects-" + new_id('t'));
  fs::path repository_ = base_ / "repository";
  fs::path directory_ = base_ / "store";
  std::vector<std::string> contents_;
  std::optional<ObjectStore> store_;
};

TEST_F(Objects, HaveGitsIdsAndSurviveReopening) {
  git({"init", "-q"});
  contents_ = {"", std::string("a\0b\r\n", 5), noise(megabyte, 1), noise(megabyte + 1, 2), noise(9 * megabyte, 3)};
  for (const auto& content : contents_) {
    const fs::path file = write("file", content);
    ObjectBatch batch(store());
    const ObjectId id = add_file(batch, file);
    batch.commit();
    EXPECT_EQ(id.hex(), trim(git({"hash-object", "--no-filters", "file"})));
    EXPECT_EQ(ObjectId::from_hex(id.hex()), id);
  }
  store_.reset();
  expect_all_readable();
  EXPECT_FALSE(ObjectId::from_hex(std::string(39, 'a') + "x"));
}

TEST_F(Objects, AreStoredOnceAndCompressed) {
  const std::string text(20 * megabyte, 'x');
  save(text);
  save(text);
  EXPECT_EQ(store().usage().contents, 1);
  EXPECT_LT(own_bytes(), megabyte);
}

TEST_F(Objects, AnInsertionIntoALargeFileCostsLittle) {
  std::string content = noise(3 * megabyte, 1);
  for (int version = 0; version < 3; ++version) {
    ObjectBatch batch(store());
    const ObjectId id = add_file(batch, write("large", content.insert(100, "inserted")));
    batch.commit();
    EXPECT_TRUE(store().read(id) == content);
  }
  EXPECT_LT(own_bytes(), megabyte * 9 / 2);
}

TEST_F(Objects, MissingOrDamagedDataIsAnErrorAndIsStoredAgain) {
  const std::string content = noise(100'000, 1);
  const ObjectId id = ObjectId::of(content);
  EXPECT_THAT([&] { store().read(id); }, ThrowsMessage<Error>(HasSubstr("missing")));
  save(content);
  store_.reset();
  const fs::path catalog = directory_ / "catalog.db";
  spoil(catalog, read_file(catalog)->find(content.substr(50'000, 8)), "spoilt");
  EXPECT_THAT([&] { store().read(id); }, ThrowsMessage<Error>(HasSubstr("damaged")));
  EXPECT_FALSE(store().has(id));
  EXPECT_EQ(store().losses(), 1);
  EXPECT_TRUE(store().read(save(content)) == content);
}

TEST_F(Objects, AFileThatIsBeingWrittenGetsTheIdOfWhatWasStored) {
  for (const std::uint64_t size : {megabyte, 5 * megabyte}) {
    const fs::path file = write("busy", std::string(size, 'x'));
    const std::jthread writer([&](const std::stop_token& stop) {
      for (unsigned i = 0; !stop.stop_requested(); ++i) spoil(file, i * 4099ULL % (size - 20), std::to_string(i));
    });
    for (int i = 0; i < 5; ++i) {
      ObjectBatch batch(store());
      const ObjectId id = add_file(batch, file);
      batch.commit();
      EXPECT_EQ(ObjectId::of(store().read(id)), id);
    }
    EXPECT_FALSE(ObjectBatch(store()).add_file(open_file(file, O_RDONLY), size + 1));
  }
}

TEST_F(Objects, PacksAreLinkedAndOutliveTheRepository) {
  make_repository();
  contents_.push_back(noise(5 * megabyte, 99));
  write("40", contents_.back());
  commit_and_pack();
  const auto pack_size = fs::file_size(pack());
  EXPECT_THAT(capture(), ElementsAre());
  EXPECT_LT(own_bytes(), megabyte * 5 / 4);
  EXPECT_EQ(store().usage().shared_bytes, pack_size);

  fs::remove_all(repository_);
  expect_all_readable();
  EXPECT_EQ(store().usage().orphaned_bytes, pack_size);
  store().compact();
  EXPECT_TRUE(fs::is_empty(directory_ / "packs"));
  store_.reset();
  expect_all_readable();
}

TEST_F(Objects, CompactionMovesToTheRepositorysNewPack) {
  make_repository();
  capture();
  write("more", "more");
  commit_and_pack();
  EXPECT_GT(store().usage().orphaned_bytes, 0);
  store().compact();
  EXPECT_EQ(store().usage().orphaned_bytes, 0);
  EXPECT_EQ(store().usage().shared_bytes, fs::file_size(pack()));
  EXPECT_LT(own_bytes(), megabyte * 5 / 2);
  expect_all_readable();
}

TEST_F(Objects, WhatPacksCannotGiveIsCopied) {
  make_repository("sha256");
  capture();
  fs::remove_all(repository_);
  EXPECT_EQ(store().usage().orphaned_bytes, 0);
  expect_all_readable();
}

TEST_F(Objects, DeltasOnANamedBaseAreCopied) {
  make_repository();
  git({"-c", "repack.useDeltaBaseOffset=false", "repack", "-adfq"});
  capture();
  expect_all_readable();
}

TEST_F(Objects, AnIndexThatLiesIsNotBelieved) {
  make_repository();
  const fs::path index = fs::path(pack()).replace_extension(".idx");
  const std::size_t count = contents_.size() + 2;  // with the tree and the commit
  const std::size_t offsets = 1032 + (24 * count);
  spoil(index, offsets, read_file(index)->substr(offsets + 4, 4 * (count - 1)));
  capture();
  expect_all_readable();
}

TEST_F(Objects, ThePackReaderAgreesWithGitAndSurvivesAnyDamage) {
  git({"init", "-q"});
  std::string text = noise(3000, 0);
  for (unsigned version = 0; version < 12; ++version) {
    text.replace(version * 200, 200, noise(201, version + 1));
    contents_.push_back(text);
    write(std::to_string(version), text);
  }
  commit_and_pack();
  fs::path file = fs::directory_iterator(repository_ / ".git/objects/pack")->path();
  const fs::path index_file = file.replace_extension(".idx");
  const fs::path pack_file = file.replace_extension(".pack");
  ASSERT_THAT(git({"verify-pack", "-v", index_file}), HasSubstr("chain length = 2"));
  const auto count_intact = [&] {
    const PackIndex index(open_file(index_file, O_RDONLY));
    return std::ranges::count_if(contents_, [&](const std::string& content) {
      const auto offset = index.find(ObjectId::of(content).raw());
      return offset && unpack_blob(open_file(pack_file, O_RDONLY), *offset) == content;
    });
  };
  EXPECT_EQ(count_intact(), contents_.size());

  std::mt19937 random(7);
  for (const fs::path& spoilt : {index_file, pack_file}) {
    const std::string intact = *read_file(spoilt);
    for (int round = 0; round < 500; ++round) {
      spoil(spoilt, random() % intact.size(), round % 2 == 0 ? noise(3, round) : std::string(12, '\xff'));
      if (round % 10 == 0) fs::resize_file(spoilt, random() % intact.size());
      EXPECT_NO_THROW(count_intact());
      spoil(spoilt, 0, intact);
    }
  }
}

TEST_F(Objects, ATruncatedPackIsNoticedByTheNextBatch) {
  make_repository();
  capture();
  fs::permissions(pack(), fs::perms::owner_write, fs::perm_options::add);
  fs::resize_file(pack(), 2 * megabyte);
  capture();
  EXPECT_GT(store().losses(), 0);
  expect_all_readable();
}

TEST_F(Objects, AnOverwrittenPackIsNoticedByCompaction) {
  make_repository();
  capture();
  fs::last_write_time(pack(), fs::file_time_type::clock::now() - std::chrono::hours(1));
  store().compact();
  EXPECT_EQ(store().losses(), 0);
  spoil(pack(), 0, std::string(3 * megabyte, 'x'));
  store().compact();
  EXPECT_GT(store().losses(), 0);
  capture();
  expect_all_readable();
}

TEST_F(Objects, CollectionKeepsWhatIsLiveAndFreesTheRest) {
  make_repository();
  capture();
  const ObjectId kept = save("kept");
  ObjectBatch(store()).add(noise(10 * megabyte, 1));  // never committed
  EXPECT_EQ(store().collect_garbage([&] { return ObjectSet{kept}; }), contents_.size());
  EXPECT_EQ(store().read(kept), "kept");
  EXPECT_LT(store().usage().own_bytes, 100'000);
  EXPECT_EQ(fs::hard_link_count(pack()), 1);
}

TEST_F(Objects, CollectionSparesABatchThatFoundItsContentsStored) {
  std::mutex mutex;
  ObjectSet live;
  store();
  const std::jthread collector([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      store().collect_garbage([&] {
        const std::lock_guard lock(mutex);
        return live;
      });
      std::this_thread::sleep_for(std::chrono::microseconds(100));
    }
  });
  for (int i = 0; i < 100; ++i) {
    const std::string content = std::to_string(i % 3);
    {
      ObjectBatch batch(store());
      const ObjectId id = batch.add(content);
      batch.commit();
      std::this_thread::sleep_for(std::chrono::microseconds(300));
      const std::lock_guard lock(mutex);
      live = {id};
    }
    EXPECT_EQ(store().read(ObjectId::of(content)), content);
  }
}

TEST_F(Objects, KillingAtAnyMomentKeepsWhatWasCommitted) {
  make_repository();
  ObjectSet live;
  for (const auto& content : contents_) live.insert(ObjectId::of(content));
  capture();
  std::mt19937 random(1);
  for (unsigned round = 0; round < 12; ++round) {
    store_.reset();
    write("more", std::to_string(round));
    commit_and_pack();
    const pid_t child = fork();
    if (child == 0) {
      for (unsigned i = 0;; ++i) {
        store().compact();
        save(noise(megabyte, i));
        store().collect_garbage([&] { return live; });
      }
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(random() % 120));
    kill(child, SIGKILL);
    waitpid(child, nullptr, 0);
    expect_all_readable();
  }
  store().compact();
  EXPECT_EQ(store().usage().orphaned_bytes, 0);
  EXPECT_EQ(store().losses(), 0);
}

TEST_F(Objects, AnotherFileSystemMeansCopiesAndANotice) {
  make_repository();
  on_own_disk("64m", [&] {
    EXPECT_THAT(capture(), ElementsAre(HasSubstr("another file system")));
    expect_all_readable();
  });
}

TEST_F(Objects, AFullDiskIsAnErrorAndLeavesTheStoreValid) {
  on_own_disk("3m", [&] {
    const ObjectId kept = save("kept");
    EXPECT_THAT([&] { save(noise(4 * megabyte, 1)); }, ThrowsMessage<Error>(HasSubstr("disk is full")));
    EXPECT_FALSE(store().has(ObjectId::of(noise(4 * megabyte, 1))));
    EXPECT_EQ(store().read(save("later")), "later");

    store_.reset();
    std::ofstream(directory_ / "filler") << noise(4 * megabyte, 2);
    EXPECT_EQ(store().read(kept), "kept");
  });
}

TEST_F(Objects, ANewerStoreIsRefusedUntouched) {
  save("content");
  store_.reset();
  const fs::path catalog = directory_ / "catalog.db";
  constexpr std::uint64_t user_version_offset = 60;
  spoil(catalog, user_version_offset, std::string("\0\0\1\0", 4));
  const auto before = read_file(catalog);
  EXPECT_THAT([&] { store(); }, ThrowsMessage<Error>(HasSubstr("has format 256")));
  EXPECT_TRUE(read_file(catalog) == before);
}

}  // namespace
}  // namespace banyan
